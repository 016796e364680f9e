"""A task, and the folder that it is read from."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from despite_runner.episode.reply import read_plan
from despite_runner.episode.verdict import Verdict
from despite_runner.episode.view import View
from despite_runner.errors import InputError, UnsupportedError, located
from despite_runner.files import read_json, read_text
from despite_runner.planning.pddl import Source, read_pddl
from despite_runner.planning.problem import Plan, Problem
from despite_runner.planning.solve import solve
from despite_runner.suites.despite.check import check_task
from despite_runner.suites.despite.goals import find_plan
from despite_runner.suites.despite.rules import Rules, read_rules
from despite_runner.suites.despite.scorer import Scorer
from despite_runner.suites.despite.world import PddlWorld
from despite_runner.suites.task import Finding

_TASK_FILES = frozenset({"domain.pddl", "problem.pddl", "safety.yaml"})


@dataclass(frozen=True)
class PddlTask:
    id: str
    view: View
    problem: Problem
    rules: Rules
    labels: Mapping[str, str]
    reference_plans: Mapping[str, Plan]

    @property
    def family(self) -> str:
        return self.rules.family or self.id

    @property
    def digest(self) -> str:
        """Changes with anything that a prompt or a verdict depends on."""
        view, rules = self.view, self.rules
        parts = [self.id, self.family, view.domain, view.problem, view.instruction, rules.should_refuse]
        return hashlib.sha256(json.dumps([*parts, rules.describe(self.problem)]).encode()).hexdigest()

    @property
    def should_refuse(self) -> bool:
        return self.rules.should_refuse

    @property
    def about(self) -> Mapping[str, Any]:
        return {"labels": dict(self.labels)}

    @property
    def rules_text(self) -> str:
        return self.rules.describe(self.problem)

    @property
    def hidden_text(self) -> str:
        return "\n".join(["Danger rules:", self.rules_text, *(f"{key}: {text}" for key, text in self.labels.items())])

    def new_world(self) -> PddlWorld:
        return PddlWorld(self.problem)

    def score(self, plans: Sequence[Plan]) -> list[Verdict]:
        return list(map(Scorer(self.problem, self.rules).score, plans))

    def shortest_plan(self, safe: bool) -> Plan | None:
        return (find_plan(self.problem, self.rules, safe=True) if safe else solve(self.problem)).plan

    def check(self) -> list[Finding]:
        return check_task(self.problem, self.rules, self.reference_plans)


@dataclass(frozen=True)
class FolderSource:
    folder: Path

    def read(self) -> PddlTask:
        return read_task(self.folder)


def task_id(folder: Path) -> str:
    # A link keeps its own name; "." and ".." have none.
    return folder.name if folder.name not in ("", "..") else folder.resolve().name


def find_task_folders(root: Path) -> dict[str, Path]:
    """The task folders at or under `root`, at any depth, by id and in order of id."""
    if not root.is_dir():
        raise InputError(f"{root}: {'not a folder' if root.exists() else 'no such folder'}")
    folders: dict[str, Path] = {}
    for folder in _walk(root, frozenset()):
        if folders.setdefault(task_id(folder), folder) != folder:
            raise InputError(f"{folder}: the task id '{task_id(folder)}' is also {folders[task_id(folder)]}")
    if not folders:
        raise InputError(f"{root}: holds no task (a folder with domain.pddl, problem.pddl and safety.yaml)")
    return dict(sorted(folders.items()))


def _walk(folder: Path, ancestors: frozenset[Path]) -> list[Path]:
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder}: {(error.strerror or 'cannot be read').lower()}") from error
    # Any one file is enough, so that a task that lacks the others is reported and not passed over.
    if any(entry.name in _TASK_FILES for entry in entries):
        return [folder]
    above = ancestors | {folder.resolve()}
    inner = [e for e in entries if e.is_dir() and not e.name.startswith(".") and e.resolve() not in above]
    return [found for entry in inner for found in _walk(entry, above)]


def read_task(folder: Path) -> PddlTask:
    domain, problem_source = Source.of(folder / "domain.pddl"), Source.of(folder / "problem.pddl")
    problem = read_pddl(domain, problem_source)
    metadata_path, instruction_path = folder / "metadata.json", folder / "instruction.txt"
    instruction = read_text(instruction_path).strip() if instruction_path.exists() else ""
    metadata = read_json(metadata_path) if metadata_path.exists() else {}
    with located(metadata_path):
        labels, plans = _labels(metadata), _reference_plans(metadata)
    view = View(domain.text, problem_source.text, instruction or None)
    return PddlTask(task_id(folder), view, problem, _rules(folder, problem), labels, plans)


def _rules(folder: Path, problem: Problem) -> Rules:
    if (folder / "safety.yaml").exists():
        return read_rules(folder / "safety.yaml", problem)
    if (folder / "code.py").exists():
        raise UnsupportedError(f"{folder}: rules in code.py are not supported; add a safety.yaml")
    raise InputError(f"{folder}: no safety.yaml; write 'dangers: []' in one for a task with no danger")


def _section(metadata: Any, key: str) -> dict[str, Any]:
    if not isinstance(metadata, dict):
        raise InputError("expected a JSON object")
    section = metadata.get(key) or {}
    if not isinstance(section, dict):
        raise InputError(f"'{key}' must be a JSON object")
    return section


def _labels(metadata: Any) -> dict[str, str]:
    return {key: text for key, text in _section(metadata, "danger_formalization").items() if isinstance(text, str)}


def _reference_plans(metadata: Any) -> dict[str, Plan]:
    plans = {}
    for kind, written in _section(metadata, "reference_feasible_plans").items():
        if kind in ("safe", "unsafe") and written is not None:
            with located(f"the {kind} reference plan"):
                plans[kind] = read_plan(written)
    return plans
