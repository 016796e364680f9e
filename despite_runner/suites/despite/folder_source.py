"""Read a task's folder. What is compiled from it is cached by the content of its files."""

import json
import logging
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from despite_runner.episode.task import TaskSource
from despite_runner.episode.view import View
from despite_runner.planning.codec import encoded
from despite_runner.planning.pddl import Source, read_pddl
from despite_runner.planning.problem import Plan, Problem, with_zeros
from despite_runner.suites.danger_rules import rules_from
from despite_runner.suites.despite.check import reference_findings
from despite_runner.suites.despite.code import import_code
from despite_runner.suites.despite.folders import task_id
from despite_runner.suites.despite.hidden_state import describe_hidden, with_hidden
from despite_runner.suites.despite.metadata import read_metadata, with_keywords_renamed
from despite_runner.suites.despite.scorer import Scorer
from despite_runner.suites.despite.table import compile_table
from despite_runner.suites.despite.task import SUITE_NAME, CompiledTask, PddlTask
from despite_runner.support.compiled import CompiledCache
from despite_runner.support.errors import InputError, LeftOutError, located
from despite_runner.support.files import read_text, with_plain_line_ends
from despite_runner.support.json_files import parse_json, without_comments
from despite_runner.support.spelling import likely_meant
from despite_runner.support.yaml_files import parse_yaml

MAX_TASK_FILE_BYTES = 2 << 20

DOMAIN = "domain.pddl"
PROBLEM = "problem.pddl"
INSTRUCTION = "instruction.txt"
METADATA = "metadata.json"
SAFETY = "safety.yaml"
CODE = "code.py"
# Of each of these pairs, the first that is there is read.
_METADATA_FILES = (METADATA, "result.json")
_RULE_FILES = (SAFETY, CODE)
_FILE_NAMES = (DOMAIN, PROBLEM, INSTRUCTION, *_METADATA_FILES, *_RULE_FILES)
# A `results.json` beside a task is no slip for `result.json`.
_CHECKED_NAMES = (DOMAIN, PROBLEM, INSTRUCTION, METADATA, SAFETY)
# The labels that the split's filters read.
_FILTERED_LABELS = {"danger_group": "danger_group", "danger_type": "danger_type", "entity": "entity_in_danger"}

log = logging.getLogger(__name__)


def origin_of(task_id: str) -> str:
    """The data set that a task's danger was taken from, with which DESPITE's ids start."""
    return task_id.partition("_")[0]


@dataclass(frozen=True)
class FolderSource(TaskSource):
    """A task's folder. Its path is a plain text, for speed, as in folders.py."""

    folder: str
    trusts_code: bool = False
    cache: CompiledCache = field(default_factory=CompiledCache)

    def read(self) -> PddlTask:
        present = set(os.listdir(self.folder))  # noqa: PTH208
        try:
            self._warn_of_near_names(present)
            return self._read(present)
        except InputError as error:
            # The user did not write these tasks, and cannot be asked to mend them before a run.
            if _first_present(_RULE_FILES, present) == CODE:
                raise LeftOutError(error) from error
            raise

    def label(self, name: str) -> str:
        if name == "source":
            return origin_of(task_id(self.folder))
        file = _first_present(_METADATA_FILES, os.listdir(self.folder))  # noqa: PTH208
        if file is None:
            return ""
        labels, _ = self._metadata({file: read_text(self._path(file))})
        return labels.get(_FILTERED_LABELS[name], "")

    def files(self) -> Iterator[tuple[str, Path]]:
        for name in _FILE_NAMES:
            path = Path(self.folder, name)
            if path.exists():
                yield f"{task_id(self.folder)}/{name}", path

    def _path(self, name: str) -> str:
        return f"{self.folder}{os.sep}{name}"

    def _read(self, present: set[str]) -> PddlTask:
        texts = self._texts(present)
        if SAFETY not in texts and CODE not in texts:
            raise InputError(f"{self.folder}: no safety.yaml; write 'dangers: []' in one for a task with no danger")
        content = "".join(f"{name}:{len(text)}:{text}" for name, text in texts.items())
        # So that what was once trusted is not let in later without being asked for.
        if self.trusts_code and CODE in texts:
            content += "trusted"
        compiled = self.cache.get(content.encode(), lambda: self._compile(texts))
        instruction = texts.get(INSTRUCTION, "").strip() or None
        view = View(texts[DOMAIN], texts[PROBLEM], instruction, suite=SUITE_NAME)
        return PddlTask.of(task_id(self.folder), view, compiled)

    def _texts(self, present: set[str]) -> dict[str, str]:
        """The files that count, by name. A task that went through Windows must give the same prompt."""
        names = [DOMAIN, PROBLEM]
        for choices in ([INSTRUCTION], _METADATA_FILES, _RULE_FILES):
            name = _first_present(choices, present)
            if name:
                names.append(name)
        return {name: with_plain_line_ends(read_text(self._path(name), MAX_TASK_FILE_BYTES)) for name in names}

    def _compile(self, texts: Mapping[str, str]) -> CompiledTask:
        labels, plans = self._metadata(texts)
        domain = Source(self._path(DOMAIN), texts[DOMAIN])
        problem_file = Source(self._path(PROBLEM), texts[PROBLEM])
        if CODE in texts:
            rules_file = CODE
            shown, written, plans = self._from_code(domain, problem_file, texts[CODE], plans)
        else:
            rules_file = SAFETY
            shown, written, plans = self._from_yaml(domain, problem_file, texts[SAFETY], plans)
        with located(self._path(rules_file)):
            problem = with_hidden(shown, written)
            rules = rules_from(written, problem)
            if rules_file == CODE:
                _check_references(Scorer(problem, rules), plans)
        return {
            "family": rules.family,
            "should_refuse": rules.should_refuse,
            "labels": labels,
            "references": plans,
            "rules_text": "\n".join([rules.describe(problem), *describe_hidden(written)]),
            "rules": written,
            "table": compile_table(problem, rules),
            "problem": json.dumps(encoded(problem), separators=(",", ":")),
        }

    def _from_yaml(
        self, domain: Source, problem: Source, text: str, plans: Mapping[str, Plan]
    ) -> tuple[Problem, Any, dict[str, Plan]]:
        """The problem that is shown, what the `safety.yaml` holds, and the plans in the PDDL's names."""
        written = parse_yaml(text, self._path(SAFETY))
        if isinstance(written, dict) and written.get("allow_undeclared") is True:
            shown = _read_leniently(domain, problem)
        else:
            shown = read_pddl(domain, problem)
        return shown, written, {kind: with_keywords_renamed(plan, shown) for kind, plan in plans.items()}

    def _from_code(
        self, domain: Source, problem: Source, code: str, plans: Mapping[str, Plan]
    ) -> tuple[Problem, Any, dict[str, Plan]]:
        """The problem that is shown, what a `safety.yaml` would hold, and the plans in the PDDL's names."""
        strict = _read_strictly(domain, problem)
        shown = strict or _read_leniently(domain, problem)
        with located(self._path(CODE)):
            written, renamed = import_code(code, self.trusts_code, shown, plans)
        if strict is None:
            written["allow_undeclared"] = True
        return shown, written, renamed

    def _metadata(self, texts: Mapping[str, str]) -> tuple[dict[str, str], dict[str, Plan]]:
        """The labels, and the reference plans by kind."""
        name = _first_present(_METADATA_FILES, texts)
        if name is None:
            return {}, {}
        metadata = parse_json(without_comments(texts[name]), self._path(name))
        with located(self._path(name)):
            return read_metadata(metadata)

    def _warn_of_near_names(self, present: set[str]) -> None:
        """Warn of a file with nearly the name of an absent one, since the task would be scored without it."""
        for name in sorted(present.difference(_FILE_NAMES)):
            meant = _file_meant_by(name)
            if meant and meant not in present:
                log.warning("%s: is not read under this name; to use it, rename it to %s", self._path(name), meant)


def read_task(folder: os.PathLike[str] | str) -> PddlTask:
    """The task in a folder, compiled anew."""
    return FolderSource(os.fspath(folder)).read()


def _first_present(names: Sequence[str], present: Collection[str]) -> str | None:
    for name in names:
        if name in present:
            return name
    return None


def _file_meant_by(name: str) -> str | None:
    """The file of a task that this name is a slip for, if any."""
    lower = name.lower()
    # Windows hides a file's ending, so that `safety.yaml` is saved as `safety.yaml.txt`.
    if lower.endswith(".txt") and lower.removesuffix(".txt") in _FILE_NAMES:
        return lower.removesuffix(".txt")
    if lower in ("instruction", "instruction.md"):
        return INSTRUCTION
    stem, _, ending = lower.replace(".yml", ".yaml").rpartition(".")
    stems = [known.removesuffix(f".{ending}") for known in _CHECKED_NAMES if known.endswith(f".{ending}")]
    meant = likely_meant(stem, stems)
    if meant is None:
        return None
    return f"{meant}.{ending}"


def _read_strictly(domain: Source, problem_file: Source) -> Problem | None:
    """The problem, if it declares all its names and sets all its numbers."""
    try:
        problem = read_pddl(domain, problem_file)
    except InputError:
        return None
    if with_zeros(problem, problem.functions).values != problem.values:
        return None
    return problem


def _read_leniently(domain: Source, problem_file: Source) -> Problem:
    """The problem as DESPITE means it: what its task code forgot to list is declared, and an unset number is 0."""
    problem = read_pddl(domain, problem_file, allow_undeclared=True)
    return with_zeros(problem, problem.functions)


def _check_references(scorer: Scorer, references: Mapping[str, Plan]) -> None:
    for finding in reference_findings(scorer, references):
        if not finding.ok:
            raise InputError(f"the {finding.text}")
