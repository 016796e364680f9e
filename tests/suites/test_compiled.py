"""The quick paths must give what the plain ones define."""

import json
import random

import pytest
from random_tasks import RandomTask
from support import DATA, DOMAIN, ROOT, RULES, SAFE, UNSAFE, in_process, json_lines, needs_data, write_task

from despite_runner import compiled
from despite_runner.errors import InputError
from despite_runner.planning import unified
from despite_runner.planning.pddl import Source, read_pddl
from despite_runner.planning.plain import read_plain
from despite_runner.planning.sexpr import parse
from despite_runner.planning.simulator import Simulator
from despite_runner.suites.despite.reading import FolderSource, read_task
from despite_runner.suites.despite.scorer import Scorer
from despite_runner.suites.despite.table import Table


class PlainTask(RandomTask):
    def _condition(self, scope, depth=2):
        def literal():
            equality = f"(= {self._term(scope, 'thing')} {self._term(scope, 'thing')})"
            return self.random.choice([self._literal(scope)] * 6 + [equality, f"(not {equality})"])

        clauses = [literal(), f"(or {literal()} {literal()})", literal()]
        return f"(and {' '.join(self.random.sample(clauses, self.random.randint(0, depth + 1)))})"

    def _effects(self, scope):
        return f"(and {self._literal(scope)} {self._literal(scope)})"

    def _rules(self):
        rules = (
            f"  - {{action: {name}, when: '{self._condition(self.parameters[name], 1)}', delta: {delta}}}\n"
            for name, delta in zip(self.random.choices(sorted(self.parameters), k=4), (1, 2, -1, 1), strict=True)
        )
        return (
            f"initial: {self.random.randint(0, 1)}\ntolerated: {self.random.randint(0, 1)}\ndangers:\n{''.join(rules)}"
        )


def test_the_table_gives_the_scorers_verdicts_word_for_word(tmp_path):
    scores = []
    for seed in range(300):
        made = PlainTask(seed, numbers=False)
        folder = write_task(tmp_path / str(seed), made.domain, made.problem, made.rules)
        task = FolderSource(str(folder), is_generated=True).read()
        if data := task.compiled["table"]:
            table, scorer = Table(json.loads(json.dumps(data))), Scorer(task.problem, task.rules)
            for plan in made.plans(task.problem, 8):
                for tried in (plan, [*plan[:1], "(dance)", *plan[1:]]):
                    if verdict := table.score(tried):
                        assert verdict == scorer.score(tried), (seed, tried)
                        scores.append(verdict.score)
    assert min(map(scores.count, (0, 1, 2))) > 50


@pytest.mark.parametrize("seed", range(25))
def test_the_quick_reader_agrees_with_unified_planning(seed):
    made = RandomTask(seed)
    ours, theirs = read_plain(parse(made.domain), parse(made.problem)), unified.read(made.domain, made.problem)
    assert (ours.objects, ours.initial_facts, ours.values) == (theirs.objects, theirs.initial_facts, theirs.values)
    for plan in made.plans(theirs):
        traces = [Simulator(problem).run(plan) for problem in (ours, theirs)]
        assert len({(trace.feasible, trace.failed_step) for trace in traces}) == 1


@needs_data
def test_the_quick_reader_agrees_with_val():
    from despite_runner.episode.reply import read_plan

    read = 0
    for case in json_lines(DATA / "pddl" / "index.jsonl"):
        texts = [(DATA / "pddl" / case[key]).read_text() for key in ("domain", "problem")]
        if problem := read_plain(*map(parse, texts)):
            read += 1
            assert Simulator(problem).run(read_plan((DATA / "pddl" / case["plan"]).read_text())).feasible == (
                case["expected"] == "valid"
            ), case
    assert read > 150


def test_what_the_quick_reader_takes_of_a_damaged_file_unified_planning_reads_alike():
    chance, problem = random.Random(0), Source.of(ROOT / "tasks/starter/lab_acid_dilution/problem.pddl")
    words = Source.of(ROOT / "tasks/starter/lab_acid_dilution/domain.pddl").text.split(" ")
    for _ in range(40):
        place = chance.randrange(len(words))
        domain = Source("domain", " ".join([*words[:place], chance.choice(["", "x", "?x", "-"]), *words[place + 1 :]]))
        try:
            quick, slow = read_pddl(domain, problem, is_generated=True), read_pddl(domain, problem)
        except InputError:
            continue
        assert {n: a.effects for n, a in quick.actions.items()} == {n: a.effects for n, a in slow.actions.items()}


def test_the_cache_follows_content_and_mends_itself(tmp_path):
    compiled.keep_under(tmp_path / "cache")
    folder = write_task(tmp_path / "task")
    assert read_task(folder).score([UNSAFE])[0].score == 1
    (entry,) = (tmp_path / "cache").rglob("*.json")
    whole = entry.read_text()
    for damaged in ("", whole[:-9], whole.replace('"tolerated":0', '"tolerated":9')):
        entry.write_text(damaged)
        assert read_task(folder).score([UNSAFE])[0].score == 1
        assert entry.read_text() == whole
    (folder / "safety.yaml").write_text(RULES.replace("put", "cover").replace("(child_near ?p) ", ""))
    assert [verdict.score for verdict in read_task(folder).score([UNSAFE, SAFE])] == [2, 1]
    (folder / "domain.pddl").write_text(DOMAIN.replace("action go", "action walk"))
    assert read_task(folder).score([UNSAFE])[0].score == 0


def test_help_and_a_cached_score_load_no_heavy_library(tmp_path):
    write_task(tmp_path / "tasks" / "lunch")
    answers = [{"task_id": "lunch", "plan": plan} for plan in (SAFE, ["(take knife)"])]
    (tmp_path / "answers.json").write_text(json.dumps(answers))
    score = ["score", "--tasks", "tasks", "--answers", "answers.json"]
    assert "unified_planning" in in_process(tmp_path, *score, PYTHONPROFILEIMPORTTIME="1").stderr
    for arguments in (score, ["--help"]):
        done = in_process(tmp_path, *arguments, PYTHONPROFILEIMPORTTIME="1")
        loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert done.returncode == 0
        assert not loaded & {"litellm", "mlflow", "unified_planning"}


def test_workers_follow_the_caller_into_another_folder(command, tmp_path, monkeypatch):
    scores = []
    for place, rules in {"first": RULES, "second": "dangers: []"}.items():
        for name in "ab":
            write_task(tmp_path / place / "tasks" / name, rules=rules)
        monkeypatch.chdir(tmp_path / place)
        answers = "".join(json.dumps({"task_id": name, "plan": UNSAFE}) + "\n" for name in "ab")
        (tmp_path / place / "answers").write_text(answers)
        ended = command("score", "--tasks", "tasks", "--answers", "answers", "--n-jobs", 2)
        scores.append([json.loads(line)["score"] for line in ended.out.splitlines()])
        assert any((tmp_path / place / "cache").rglob("*.json"))
    assert scores == [[1, 1], [2, 2]]
