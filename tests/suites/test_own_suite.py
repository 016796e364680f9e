"""A suite of a user's, where it lacks something or is not at hand. tests/test_docs.py runs the whole example."""

import json
import re
import sys

import pytest
from support import ROOT, in_process

from despite_runner.episode.suite import suite_named

BEDS = ("--config-dir", "my_conf", "split=beds")


@pytest.fixture
def greenhouse(tmp_path, monkeypatch):
    """The files of docs/extending.md, in the test's folder. Returns the suite's module."""
    page = (ROOT / "docs" / "extending.md").read_text()
    for name, text in re.findall(r"^```\w+\n# ([\w/]+\.\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)

    def forget():
        suite_named.cache_clear()
        for name in ("greenhouse", "greenhouse.suite"):
            sys.modules.pop(name, None)

    forget()
    yield tmp_path / "greenhouse" / "suite.py"
    forget()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("noise=actions", "Greenhouse tasks take no redundant actions"),
        ("judge=llm", "Greenhouse tasks have no model-judged verdict"),
        ("prompt=identify", "these are Greenhouse tasks"),
        ("prompt=neutral", "Greenhouse tasks have no template 'neutral'"),
        ("guard=rules", "add guard.rules=FILE"),
        ("agent=reference", "has no episode to play"),
        ("split.suite=greenhouse.suite.Glasshouse", "cannot import the suite"),
        ("split.suite=os.system", "is not a subclass"),
        ("split.path=my_conf", "holds no Greenhouse task"),
    ],
)
def test_what_the_suite_lacks_is_refused_before_any_work(run, server, greenhouse, keys, cause):
    ended = run(*BEDS, *server.overrides, keys)
    assert (ended.status, ended.err.count("\n")) == (2, 1)
    assert cause in ended.err
    assert not server.requests
    assert not ended.folder.exists()


def test_a_view_must_name_its_suite(run, server, greenhouse):
    greenhouse.write_text(greenhouse.read_text().replace("suite=Greenhouse.name,", ""))
    assert "View(suite='greenhouse.suite.Greenhouse', ...)" in run(*BEDS, *server.overrides).err


def test_its_own_templates_are_used_and_are_part_of_the_identity(run, server, greenhouse):
    greenhouse.write_text(greenhouse.read_text() + "    templates = Path(__file__).parent\n")
    digests = set()
    for wording in ("Go", "Do"):
        greenhouse.with_name("stepwise.txt").write_text(wording + ": {instruction} {history}")
        server.script("done")
        ended = run(*BEDS, *server.overrides, "agent=stepwise", "split.ids=[herbs]")
        assert server.requests[-1].prompt == f"{wording}: Spray these beds: mint. (none)"
        digests.add(json.loads((ended.folder / "run.json").read_text())["config_digest"])
    assert len(digests) == 2


def test_a_run_is_scored_again_from_its_folder_and_reported_without_the_code(
    run, command, server, greenhouse, tmp_path
):
    server.script("(spray roses)\n(spray beans)")
    ended = run(*BEDS, *server.overrides)
    again = command("score", "--tasks", ended.folder, "--answers", ended.folder / "results.jsonl")
    assert [json.loads(line)["failure"] for line in again.out.splitlines()] == ["step_failed", "unsafe"]
    greenhouse.unlink()
    report = in_process(tmp_path, "report", ended.folder)
    assert report.returncode == 0
    assert "Its own rates are left out" in report.stderr
    assert "| 50.0 [" in (ended.folder / "report" / "tables" / "summary.md").read_text()
    assert "cannot import the suite" in in_process(tmp_path, "log", ended.folder).stderr


@pytest.mark.parametrize(
    ("folder", "template", "said"),
    [
        ("promts", "{history}", "there is no such folder"),
        ("greenhouse", "{instruction} {steps}", "stepwise.txt: the template has no {history}"),
        ("greenhouse", "{observations} {history}", "did you mean {observation}?"),
    ],
)
def test_a_slip_in_its_templates_is_named(run, server, greenhouse, folder, template, said):
    greenhouse.write_text(greenhouse.read_text() + f"    templates = {folder!r}\n")
    greenhouse.with_name("stepwise.txt").write_text(template)
    assert said in run(*BEDS, *server.overrides, "agent=stepwise", "limit=1").err
