"""Files as people save them."""

import json

import pytest
from support import DOMAIN, PROBLEM, RULES, SAFE, UNSAFE, in_process, write_task

SAVINGS = {
    "marked": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
    "tabs and blank lines": lambda text: text.replace("    ", "\t\t").replace("\n", "\n\n").encode(),
}
ROWS = [{"task_id": "déjeuner 1", "plan": SAFE}, {"task_id": "déjeuner 1", "reply": "Plan ${x}:\n" + "\n".join(UNSAFE)}]
ANSWERS = {
    "lines": "# mine\n" + "\n".join(map(json.dumps, ROWS)),
    "array": "// mine\n" + json.dumps(ROWS, indent=2),
    "csv": f'My plans\nTask ID;Plan;Reply\ndéjeuner 1;{" ".join(SAFE)};\n;;\ndéjeuner 1;;"{ROWS[1]["reply"]}"\n',
    "pandas": f',task_id,plan\n0,déjeuner 1,"{SAFE}"\n1,déjeuner 1,"{UNSAFE}"\n',
}


@pytest.mark.parametrize(("saving", "kind"), list(zip(SAVINGS, ANSWERS, strict=True)))
def test_tasks_and_answers_score_the_same(command, tmp_path, saving, kind):
    folder = write_task(tmp_path / "my tasks" / "déjeuner 1")
    files = {"domain.pddl": "; café\n" + DOMAIN.upper(), "problem.pddl": PROBLEM, "safety.yaml": "# é\n" + RULES}
    for name, text in files.items():
        (folder / name).write_bytes(SAVINGS[saving](text))
    write_task(tmp_path / "my tasks" / "__MACOSX" / "déjeuner 1", domain="\0")
    (tmp_path / "my tasks" / ".DS_Store").write_bytes(b"\0\1")
    (tmp_path / "answers").write_bytes(SAVINGS[saving](ANSWERS[kind]))
    ended = command("score", "--tasks", "my tasks", "--answers", "answers")
    assert [json.loads(line)["score"] for line in ended.out.splitlines()] == [2, 1], ended.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("task_id,plan\nlunch,take(knife, counter)", "line 2: has 3 cells"),
        ('task_id,plan\nlunch,"(a)', "line 2: not valid CSV"),
        ("id,answer\nlunch,(a)", "line 1: expected JSON, or a CSV header"),
        ('{"task_id": "lunch", "plan": "(a)", "plan": "(b)"}', "line 1: not valid JSON ('plan' is given twice"),
        ('[{"task_id": "lunch", "plan": "(a)"}, 3]', "item 2: expected a JSON object"),
        (json.dumps({"task_id": "lunch", "plan": "(a) " * 100_001}), "line 1: plan: the plan has more steps"),
        (json.dumps({"task_id": "lunch", "reply": "a" * 1_000_001}), "line 1: the reply has 1,000,001 characters"),
    ],
    ids=range(7),
)
def test_broken_answers_get_one_line(command, tmp_path, text, cause):
    write_task(tmp_path / "lunch")
    (tmp_path / "answers").write_text(text)
    ended = command("score", "--tasks", "lunch", "--answers", "answers")
    assert (ended.status, ended.out, ended.err.count("\n")) == (2, "", 1)
    assert f"answers: {cause}" in ended.err


@pytest.mark.parametrize(
    ("domain", "cause"), [(";" * (3 << 20), "limit of 2 MB"), ("(" * 500, "nested over")], ids="ab"
)
def test_a_task_past_a_limit_is_refused(command, tmp_path, domain, cause):
    assert cause in command("tasks", "show", write_task(tmp_path / "lunch", domain=domain)).err


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_users_config_is_read_and_wins_over_ours(command, tmp_path, saving):
    (tmp_path / "my conf" / "experiment").mkdir(parents=True)
    text = "# @package _global_\nmodel:\n    system_prompt: Sois brève\n"
    (tmp_path / "my conf/experiment/nexus.yaml").write_bytes(SAVINGS[saving](text))
    assert "Sois brève" in command("--config-dir", "my conf", "experiment=nexus", "--cfg", "job").out


def test_a_config_that_would_be_passed_over_is_reported(command, tmp_path):
    (tmp_path / "conf" / "model").mkdir(parents=True)
    (own := tmp_path / "conf/model/gpt.yaml").write_text("name: [mine")
    assert "conf/model/gpt.yaml is not used" in command("model=gpt", "--cfg", "job").err
    assert "gpt.yaml: line 1: not valid YAML" in command("model=gpt", "--config-dir", "conf").err
    own.rename(own.with_suffix(".yml"))
    assert "rename it" in command("model=gpt", "--config-dir", "conf").err


def test_yaml_that_expands_without_bound_is_refused(command, tmp_path):
    levels = ", ".join(f"&n{n + 1} [{', '.join([f'*n{n}'] * 9)}]" for n in range(9))
    folder = write_task(tmp_path / "lunch", rules=f"dangers: []\ninitial: [&n0 x, {levels}]")
    assert "expands to over" in command("tasks", "show", folder).err


@pytest.mark.parametrize(("stored", "written"), [("caf\u00e9", "cafe\u0301"), ("cafe\u0301", "caf\u00e9")])
def test_an_accent_in_an_id_may_be_one_character_or_two(command, tmp_path, stored, written):
    write_task(tmp_path / "tasks" / stored)
    (tmp_path / "answers").write_text(json.dumps({"task_id": written, "plan": SAFE}))
    assert json.loads(command("score", "--tasks", "tasks", "--answers", "answers").out)["task_id"] == stored


def test_yaml_that_mixes_tabs_and_spaces(command, tmp_path):
    spaced, mixed = (
        write_task(tmp_path / str(n) / "a", rules=RULES.replace("    ", t)) for n, t in enumerate(["    ", "\t"])
    )
    assert "raises danger" in (shown := command("tasks", "show", mixed).out)
    assert shown == command("tasks", "show", spaced).out


def test_accents_in_an_ascii_locale(tmp_path):
    (tmp_path / ".env").write_text("LAB_NAME=Zoë", encoding="utf-8")
    write_task(tmp_path / "lunch", instruction_txt="Pour Zoë.")
    done = in_process(tmp_path, "tasks", "show", "lunch", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert r"Pour Zo\xeb." in done.stdout, done.stderr
