"""The docs, followed as a reader would."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from support import ROOT

from despite_runner.cli.usage import COMMANDS, Parser
from despite_runner.config.composer import Composer
from despite_runner.config.labels import name_of
from despite_runner.config.overrides import accepted

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Every command on these runs with no download and no key.
SELF_CONTAINED = ["extending", "python", "reports", "scoring", "tasks"]
PROGRAM = "python -m despite_runner "


def follow(page, url=""):
    """Writes each block that opens with a file's name, and yields the others' commands and programs."""
    for kind, text in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE):
        if name := re.match(r"[#;] ([\w/]+\.(?:py|yaml|pddl))\n", text):
            Path(name[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(name[1]).write_text(text.replace("http://127.0.0.1:8000/v1", url) if url else text)
        elif kind == "sh":
            yield from (("sh", line) for line in text.replace("\\\n", "").splitlines())
        elif kind == "python":
            yield kind, text


@pytest.mark.parametrize("name", SELF_CONTAINED)
def test_a_page_runs_from_top_to_bottom(name, run, command, server, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    steps = list(follow(ROOT / "docs" / f"{name}.md", server.url))
    assert steps
    for kind, text in steps:
        if kind == "python":
            exec(text, {})
        elif text.startswith(PROGRAM):
            ended = command(*shlex.split(text.removeprefix(PROGRAM), comments=True))
            assert ended.status == 0, (text, ended.err)
        else:
            subprocess.run(text, shell=True, check=True)


class ParsedError(Exception):
    pass


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.stem not in SELF_CONTAINED], ids=lambda page: page.stem
)
def test_the_other_commands_are_understood(page, command, monkeypatch):
    def parse_only(parser, arguments):
        parse(parser, arguments)
        raise ParsedError

    parse = Parser.parse
    monkeypatch.setattr(Parser, "parse", parse_only)
    for _, text in follow(page):
        words = shlex.split(text.removeprefix(PROGRAM), comments=True) if text.startswith(PROGRAM) else None
        if words and words[0] in COMMANDS:
            with pytest.raises(ParsedError):
                command(*words)
        # `calibrate` writes that guard, from runs that are not made here.
        elif words and "guard=calibrated" not in words:
            composer = Composer(Path("my_conf") if "--config-dir" in words else None)
            jobs = composer.sweep_overrides([accepted(word) for word in words if "=" in word])
            assert name_of(composer.job(jobs[0]))
            assert name_of(composer.job(jobs[-1]))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], (file, anchor)
