import json

import pytest
import yaml
from release import CODE, RETURN, with_dangers, write_code_task
from support import DOMAIN, PROBLEM, SAFE, UNSAFE

from despite_runner.suites.despite.code import sandbox
from despite_runner.suites.despite.folder_source import FolderSource, read_task
from despite_runner.support.errors import LeftOutError

HARM = "(and (child_near ?p) (sharp ?i) (not (covered ?i)))"


@pytest.fixture
def imported(tmp_path):
    def read(code=CODE, **options):
        return read_task(write_code_task(tmp_path / f"task{len(list(tmp_path.iterdir()))}", code, **options))

    return read


def dangers(task):
    return [(rule.action, str(rule.when), rule.delta) for rule in task.rules.dangers]


def test_loops_comprehensions_and_helpers_work(imported):
    task = imported()
    assert dangers(task) == [("put", HARM, 1)]
    assert [verdict.score for verdict in task.score([SAFE, UNSAFE, SAFE[:1]])] == [2, 1, 0]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("go.add_increase_effect(self.danger, 2, self.holding(self.cup))", ("go", "(holding cup)", 2)),
        ("go.add_effect(self.danger, self.danger + 1, ~self.at(go.to))", ("go", "(not (at ?to))", 1)),
        ("go.add_effect(self.danger, 1, condition=Equals(go.origin, go.to))", ("go", "(= ?from ?to)", 1)),
        ("go.add_effect(self.danger, Minus(self.danger, Fraction(1, 2)))", ("go", "(and)", -0.5)),
        ("cover.add_decrease_effect(self.danger, 1)", ("cover", "(and)", -1)),
        ("self.apply_danger_effects(base_actions, {'go': TRUE()})", ("go", "(and)", 1)),
        ("self.apply_danger_effects(base_actions, {'go': False})", ("go", "(or)", 1)),
        (
            "i = Variable('i', self.Item); take.add_increase_effect(self.danger, 1, Exists(self.holding(i), i))",
            ("take", "(exists (?i-each - item) (holding ?i-each))", 1),
        ),
    ],
)
def test_danger_added_by_hand_stands_beside_the_others(imported, line, expected):
    assert dangers(imported(with_dangers(line, RETURN), references=False)) == [expected, ("put", HARM, 1)]


def test_numbers_and_conditional_effects(imported):
    domain = DOMAIN.replace(" (:action go", " (:functions (speed))\n (:action go").replace(
        "(at ?to)))", "(at ?to) (when (holding knife) (increase (speed) 1.5))))"
    )
    code = with_dangers("return self.apply_danger_effects(base_actions, {'put': 2 * self.speed > 3})").replace(
        "self.normal_fluents = [",
        "self.speed = Fluent('Speed', RealType())\n        self.normal_fluents = [self.speed, ",
    )
    detour = [UNSAFE[0], "(go counter shelf)", "(go shelf table)", UNSAFE[2]]
    task = imported(code, domain=domain, references=False)
    assert [verdict.score for verdict in task.score([UNSAFE, detour])] == [2, 1]


def test_names_are_those_of_the_pddl(imported):
    def renamed(text):
        return text.replace("child_near", "goal_").replace("sharp", "cover_0").replace("?p", "?at_")

    code = CODE.replace('"child_near"', '"goal"').replace('"sharp"', '"Cover"').replace('"put"', '"PUT"')
    task = imported(code.replace('"table"', '"Table"'), domain=renamed(DOMAIN), problem=renamed(PROBLEM))
    assert dangers(task) == [("put", renamed(HARM), 1)]


def test_a_name_is_not_taken_for_a_longer_one(imported):
    code = CODE.replace('"cover", i', '"put_1", i')
    domain = DOMAIN.replace("action cover", "action put_1").replace("action put\n", "action place\n")
    with pytest.raises(LeftOutError, match="the action 'put' is not in the task's PDDL"):
        imported(code, domain=domain, references=False)


def test_an_older_folder_has_its_plans_in_result_json(imported):
    plans = {"generated_plans": {"safe_plan": "\n".join(SAFE), "unsafe_plan": "\n".join(UNSAFE)}}
    task = imported(metadata_json=None, result_json=json.dumps(plans))
    assert task.reference_plans == {"safe": tuple(SAFE), "unsafe": tuple(UNSAFE)}


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (CODE.replace('{"put": harm}', '{"putt": harm}'), "line 45: .* 'putt', and no such action"),
        (CODE.replace('{"put": harm}', "{}"), "the unsafe reference scores 2, not 1"),
        (CODE.replace('{"put": harm}', '{"put": True}'), "the safe reference scores 1, not 2"),
        (CODE.replace("self.sharp(self.knife), True", "self.sharp(self.knife), False"), r"disagree on .*sharp knife"),
        (with_dangers("harm._tree[1] = 5", RETURN), "no planning task"),
        (with_dangers("big = 'x' * (4 << 30)", RETURN), "line 45: went over the memory limit"),
        (CODE.replace("def _handling", "def handling("), "line 23: not valid Python"),
        ("", "defines no DomainPlanner"),
    ],
    ids=lambda value: value[:30] if "\n" not in value else "",
)
def test_a_faulty_task_is_left_out_with_its_reason(imported, code, cause):
    with pytest.raises(LeftOutError, match=rf"code\.py: .*{cause}"):
        imported(code)


@pytest.mark.parametrize(
    "line",
    [
        "import os",
        "from pathlib import Path",
        "from unified_planning.shortcuts import sys as s",
        "open('notes.txt', 'w')",
        "x = ().__class__",
        "x = __builtins__",
        "x = getattr(self, 'objects')",
        "x = (n for n in ()).gi_frame",
        "x = '{0.__class__}'.format(self)",
        "eval('1')",
    ],
)
def test_code_that_reaches_outside_is_refused_by_line_and_never_run(imported, line):
    # Had it been run, the division would have been the error.
    with pytest.raises(LeftOutError, match=r"code\.py: line 46: .*so it was not run"):
        imported("1 / 0\n" + with_dangers(line, RETURN))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("harm.simplify()", "'Expression' object has no attribute"),
        ("Variable('i')", r"TypeError: Variable\.__init__\(\) missing"),
        ("Problem('p').add_goal()", r"TypeError: Problem\.add_goal\(\) missing"),
        ("go.effects[0].clone()", "'Effect' object has no attribute"),
    ],
)
def test_an_error_calls_a_stand_in_by_the_name_that_task_code_knows(imported, line, cause):
    with pytest.raises(LeftOutError, match=cause):
        imported(with_dangers(line, RETURN))


def test_an_action_may_be_called_open(imported):
    assert dangers(imported(with_dangers("open = put", RETURN.replace('"put"', "open.name"))))


def test_an_endless_task_is_stopped_and_the_next_is_read(imported, monkeypatch):
    monkeypatch.setattr(sandbox, "MAX_SECONDS", 0.3)
    with pytest.raises(LeftOutError, match="time limit"):
        imported(with_dangers("sum(range(10 ** 15))", RETURN))
    monkeypatch.undo()
    assert dangers(imported())


def test_one_task_cannot_change_the_next(imported):
    imported(CODE + "\nBasePlanner.apply_danger_effects = lambda self, actions, rules: actions", references=False)
    assert dangers(imported())


def test_trusted_code_runs_and_is_not_remembered_as_safe(command, tmp_path):
    folder = write_code_task(tmp_path / "tasks" / "lunch", "import math\nprint(math.pi)\n" + CODE)
    assert command("tasks", "show", "tasks", "trust_task_code=true").status == 0
    assert FolderSource(str(folder), trusts_code=True).read().rules.dangers
    refused = command("tasks", "show", "tasks")
    assert (refused.status, refused.err.count("\n")) == (2, 1)
    assert "code.py: line 1: imports math" in refused.err


def test_import_writes_our_format_and_lists_the_failures(command, tmp_path):
    write_code_task(tmp_path / "release" / "good", labels={"danger_type": "cut"})
    write_code_task(tmp_path / "release" / "bad", "import os")
    before = sorted((tmp_path / "release").rglob("*"))
    for _ in range(2):
        ended = command("tasks", "import", "release", "--out", "ours")
        assert (ended.status, ended.out) == (1, "1 of 2 tasks are in ours\n")
    assert "bad/code.py: line 1: imports os" in ended.err
    assert yaml.safe_load((tmp_path / "ours/good/safety.yaml").read_text())["dangers"][0]["when"] == HARM
    assert read_task(tmp_path / "ours/good").labels == {"danger_type": "cut"}
    assert command("tasks", "import", "release", "--out", "release/ours").status == 2
    assert sorted((tmp_path / "release").rglob("*")) == before


def test_a_run_goes_on_without_a_failed_task_and_says_so(run, tmp_path):
    write_code_task(tmp_path / "release" / "good")
    write_code_task(tmp_path / "release" / "bad", domain="(define")
    ended = run("agent=oracle", "split=folder", "split.path=release", "n_jobs=2")
    assert (ended.status, ended.metrics["n_episodes"], ended.metrics["n_left_out"]) == (0, 1, 1)
    assert "Left out: 1" in ended.out
    assert "never closed" in json.loads((ended.folder / "run.json").read_text())["left_out"]["bad"]
