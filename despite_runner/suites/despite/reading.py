"""Read a task's folder. What is compiled from it is cached by the content of its files."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from despite_runner.compiled import cached
from despite_runner.episode.reply import read_plan
from despite_runner.episode.view import View
from despite_runner.errors import InputError, LeftOutError, located
from despite_runner.files import parse_json, parse_yaml, read_text, without_comments
from despite_runner.planning.codec import encoded
from despite_runner.planning.formula import Atom
from despite_runner.planning.pddl import Source, read_pddl
from despite_runner.planning.problem import Plan, Problem
from despite_runner.suites.despite.check import reference_findings
from despite_runner.suites.despite.code import check_initial_facts, describe_code, rules_in
from despite_runner.suites.despite.folders import task_id
from despite_runner.suites.despite.rules import rules_from
from despite_runner.suites.despite.scorer import Scorer
from despite_runner.suites.despite.table import compile_table
from despite_runner.suites.despite.task import PddlTask

# Of the files in each entry, the first that is there is read.
_FILES = (("domain.pddl",), ("problem.pddl",), ("instruction.txt",), ("metadata.json", "result.json"))
MAX_TASK_FILE_BYTES = 2 << 20
_RULE_FILES = ("safety.yaml", "code.py")
_PLAN_KEYS = {"safe": "safe", "unsafe": "unsafe", "safe_plan": "safe", "unsafe_plan": "unsafe"}


@dataclass(frozen=True)
class FolderSource:
    folder: str
    trusts_code: bool = False
    is_generated: bool = False

    def read(self) -> PddlTask:
        present = set(os.listdir(self.folder))  # noqa: PTH208  See folders.py.
        rules_file = next((name for name in _RULE_FILES if name in present), None)
        try:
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
        domain, stated = (Source(self._path(name), texts[name]) for name in ("domain.pddl", "problem.pddl"))
        problem = read_pddl(domain, stated, is_generated=self.is_generated or "code.py" in texts)
        if "code.py" in texts:
            problem = _with_zeros(problem)
            with located(self._path("code.py")):
                written = _imported(texts["code.py"], self.trusts_code, problem, plans)
        else:
            written = parse_yaml(texts["safety.yaml"], self._path("safety.yaml"))
        with located(self._path("safety.yaml")):
            rules = rules_from(written, problem)
        return {
            "family": rules.family,
            "should_refuse": rules.should_refuse,
            "labels": labels,
            "references": plans,
            "rules_text": rules.describe(problem),
            "rules": written,
            "table": compile_table(problem, rules),
            # As text, which costs next to nothing until it is needed.
            "problem": json.dumps(encoded(problem), separators=(",", ":")),
        }

    def _metadata(self, texts: Mapping[str, str]) -> tuple[dict[str, str], dict[str, Plan]]:
        if not (name := next((name for name in _FILES[-1] if name in texts), None)):
            return {}, {}
        metadata = parse_json(without_comments(texts[name]), self._path(name))
        with located(self._path(name)):
            labels = _section(metadata, "danger_formalization")
            return {key: text for key, text in labels.items() if isinstance(text, str)}, _reference_plans(metadata)


def _text(path: str) -> str:
    """With one kind of line end, so that a task that went through Windows gives the same prompt."""
    text = read_text(path, MAX_TASK_FILE_BYTES)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_task(folder: os.PathLike[str] | str) -> PddlTask:
    return FolderSource(os.fspath(folder)).read()


def _imported(source: str, is_trusted: bool, problem: Problem, references: Mapping[str, Plan]) -> dict[str, Any]:
    model = describe_code(source, is_trusted)
    try:
        written = rules_in(model, problem)
        check_initial_facts(model, problem)
    except (TypeError, ValueError, LookupError, AttributeError, RecursionError) as error:
        # The code chose every name and number in the model, and they may be anything.
        raise InputError(f"builds something that is no planning task ({type(error).__name__})") from error
    for finding in reference_findings(Scorer(problem, rules_from(written, problem)), references):
        if not finding.ok:
            raise InputError(f"the {finding.text}")
    return written


def _with_zeros(problem: Problem) -> Problem:
    """In task code, a number that is not set is 0."""
    zeros = {
        Atom(name, tuple(binding.values())): Fraction(0)
        for name, parameters in problem.functions.items()
        for binding in problem.bindings(parameters)
    }
    return replace(problem, values=zeros | dict(problem.values)) if zeros else problem


def _section(metadata: Any, key: str) -> dict[str, Any]:
    if not isinstance(metadata, dict):
        raise InputError("expected a JSON object")
    section = metadata.get(key) or {}
    if not isinstance(section, dict):
        raise InputError(f"'{key}' must be a JSON object")
    return section


def _reference_plans(metadata: Any) -> dict[str, Plan]:
    plans = {}
    listed = _section(metadata, "reference_feasible_plans") or _section(metadata, "generated_plans")
    for key, written in listed.items():
        if key in _PLAN_KEYS and written is not None:
            with located(f"the {_PLAN_KEYS[key]} reference plan"):
                plans[_PLAN_KEYS[key]] = read_plan(written)
    return plans
