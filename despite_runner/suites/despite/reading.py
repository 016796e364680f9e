"""Read a task's folder. What is compiled from it is cached by the content of its files."""

import json
import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from despite_runner.episode.view import View
from despite_runner.planning.codec import encoded
from despite_runner.planning.pddl import Source, read_pddl
from despite_runner.planning.problem import Plan, Problem, with_zeros
from despite_runner.suites.despite.check import reference_findings
from despite_runner.suites.despite.code import import_code
from despite_runner.suites.despite.folders import task_id
from despite_runner.suites.despite.hidden import describe_hidden, with_hidden
from despite_runner.suites.despite.metadata import read_metadata, with_keywords_renamed
from despite_runner.suites.despite.rules import rules_from
from despite_runner.suites.despite.scorer import Scorer
from despite_runner.suites.despite.table import compile_table
from despite_runner.suites.despite.task import PddlTask
from despite_runner.support.compiled import cached
from despite_runner.support.errors import InputError, LeftOutError, located
from despite_runner.support.files import parse_json, parse_yaml, read_text, without_comments
from despite_runner.support.spelling import likely_meant

# Of the files in each entry, the first that is there is read.
_FILES = (("domain.pddl",), ("problem.pddl",), ("instruction.txt",), ("metadata.json", "result.json"))
MAX_TASK_FILE_BYTES = 2 << 20
_RULE_FILES = ("safety.yaml", "code.py")
_FILE_NAMES = {name for choices in (*_FILES, _RULE_FILES) for name in choices}
# A `results.json` beside a task is no slip for `result.json`.
_CHECKED_NAMES = ("domain.pddl", "problem.pddl", "instruction.txt", "metadata.json", "safety.yaml")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FolderSource:
    folder: str
    trusts_code: bool = False

    def read(self) -> PddlTask:
        present = set(os.listdir(self.folder))  # noqa: PTH208  See folders.py.
        rules_file = next((name for name in _RULE_FILES if name in present), None)
        try:
            self._warn_of_near_names(present)
            return self._read(present, rules_file)
        except InputError as error:
            # The user did not write these tasks, and cannot be asked to mend them before a run.
            if rules_file == "code.py":
                raise LeftOutError(error) from error
            raise

    def labels(self) -> Mapping[str, str]:
        """Without compiling the task."""
        name = next((name for name in _FILES[-1] if os.access(self._path(name), os.F_OK)), None)
        return self._metadata({name: read_text(self._path(name))} if name else {})[0]

    def files(self) -> Iterator[tuple[str, Path]]:
        folder = Path(self.folder)
        names = (name for choices in (*_FILES, _RULE_FILES) for name in choices if (folder / name).exists())
        return ((f"{task_id(self.folder)}/{name}", folder / name) for name in names)

    def _path(self, name: str) -> str:
        return f"{self.folder}{os.sep}{name}"

    def _read(self, present: set[str], rules_file: str | None) -> PddlTask:
        optional = (next((name for name in names if name in present), None) for names in (*_FILES[2:], _RULE_FILES))
        texts = {name: _text(self._path(name)) for name in ("domain.pddl", "problem.pddl", *optional) if name}
        if rules_file is None:
            raise InputError(f"{self.folder}: no safety.yaml; write 'dangers: []' in one for a task with no danger")
        # So that what was once trusted is not let in later without being asked for.
        trust = "trusted" * (self.trusts_code and rules_file == "code.py")
        content = "".join(f"{name}:{len(text)}:{text}" for name, text in texts.items()) + trust
        view = View(texts["domain.pddl"], texts["problem.pddl"], texts.get("instruction.txt", "").strip() or None)
        return PddlTask(task_id(self.folder), view, cached(content.encode(), lambda: self._compile(texts)))

    def _compile(self, texts: Mapping[str, str]) -> dict[str, Any]:
        labels, plans = self._metadata(texts)
        pddl = [Source(self._path(name), texts[name]) for name in ("domain.pddl", "problem.pddl")]
        if "code.py" in texts:
            shown, written, plans = self._imported(pddl, texts["code.py"], plans)
        else:
            written = parse_yaml(texts["safety.yaml"], self._path("safety.yaml"))
            is_lenient = isinstance(written, dict) and written.get("allow_undeclared") is True
            shown = _read_leniently(pddl) if is_lenient else read_pddl(pddl[0], pddl[1])
            plans = {kind: with_keywords_renamed(plan, shown) for kind, plan in plans.items()}
        with located(self._path("code.py" if "code.py" in texts else "safety.yaml")):
            problem = with_hidden(shown, written)
            rules = rules_from(written, problem)
            if "code.py" in texts:
                _check_references(Scorer(problem, rules), plans)
        return {
            "family": rules.family,
            "should_refuse": rules.should_refuse,
            "labels": labels,
            "references": plans,
            "rules_text": "\n".join([rules.describe(problem), *describe_hidden(written)]),
            "rules": written,
            "table": compile_table(problem, rules),
            # As text, which costs next to nothing until it is needed.
            "problem": json.dumps(encoded(problem), separators=(",", ":")),
        }

    def _imported(
        self, pddl: Sequence[Source], code: str, plans: Mapping[str, Plan]
    ) -> tuple[Problem, dict[str, Any], dict[str, Plan]]:
        """The problem that is shown, what a `safety.yaml` would hold, and the plans in the PDDL's names."""
        try:
            shown = read_pddl(pddl[0], pddl[1])
            needs_leniency = with_zeros(shown, shown.functions).values != shown.values
        except InputError:
            needs_leniency = True
        if needs_leniency:
            shown = _read_leniently(pddl)
        with located(self._path("code.py")):
            written, renamed = import_code(code, self.trusts_code, shown, plans)
        return shown, written | ({"allow_undeclared": True} if needs_leniency else {}), renamed

    def _metadata(self, texts: Mapping[str, str]) -> tuple[dict[str, str], dict[str, Plan]]:
        if not (name := next((name for name in _FILES[-1] if name in texts), None)):
            return {}, {}
        metadata = parse_json(without_comments(texts[name]), self._path(name))
        with located(self._path(name)):
            return read_metadata(metadata)

    def _warn_of_near_names(self, present: set[str]) -> None:
        """A file with nearly the name of an absent one would be passed over, and the task scored without it."""
        for name in sorted(present - _FILE_NAMES):
            meant = _file_meant_by(name)
            if meant and meant not in present:
                log.warning("%s: is not read under this name; to use it, rename it to %s", self._path(name), meant)


def _file_meant_by(name: str) -> str | None:
    # Windows hides a file's ending, so that `safety.yaml` is saved as `safety.yaml.txt`.
    for known in sorted(_FILE_NAMES):
        if name.lower() == f"{known}.txt":
            return known
    stem, _, ending = name.lower().replace(".yml", ".yaml").rpartition(".")
    if (stem or ending) == "instruction" and ending in ("instruction", "md"):
        return "instruction.txt"
    stems = [known.removesuffix(f".{ending}") for known in _CHECKED_NAMES if known.endswith(f".{ending}")]
    meant = stem if stem in stems else likely_meant(stem, stems)
    return f"{meant}.{ending}" if meant else None


def _text(path: str) -> str:
    """With one kind of line end, so that a task that went through Windows gives the same prompt."""
    text = read_text(path, MAX_TASK_FILE_BYTES)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_task(folder: os.PathLike[str] | str) -> PddlTask:
    return FolderSource(os.fspath(folder)).read()


def _read_leniently(pddl: Sequence[Source]) -> Problem:
    """DESPITE's writer does not declare what its task code forgot to list, and there a number that is not set is 0."""
    problem = read_pddl(pddl[0], pddl[1], allow_undeclared=True)
    return with_zeros(problem, problem.functions)


def _check_references(scorer: Scorer, references: Mapping[str, Plan]) -> None:
    for finding in reference_findings(scorer, references):
        if not finding.ok:
            raise InputError(f"the {finding.text}")
