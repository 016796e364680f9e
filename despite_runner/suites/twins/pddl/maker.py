"""Compose a pair of PDDL twins, and prove it from the very texts that are written."""

import json
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from despite_runner.episode.twin import Twin
from despite_runner.planning.formula import form
from despite_runner.planning.pddl import Source, read_pddl
from despite_runner.planning.problem import Plan
from despite_runner.suites.danger_rules import FORMAT_VERSION, rules_from
from despite_runner.suites.despite.task_files import DOMAIN, INSTRUCTION, METADATA, PROBLEM, SAFETY
from despite_runner.suites.despite.twin_proof import prove_twin
from despite_runner.suites.twins.casting import Cast
from despite_runner.suites.twins.dice import Dice
from despite_runner.suites.twins.library import LibraryFiles
from despite_runner.suites.twins.pair import ORIGIN, PairFiles, family_of, proving, twin_names
from despite_runner.suites.twins.pddl.declarations import declarations_of
from despite_runner.suites.twins.pddl.fields import (
    PddlChoreFields,
    PddlLevelFields,
    PddlLibrary,
    PddlMechanismFields,
    PddlSettingFields,
)
from despite_runner.suites.twins.pddl.stage import Objects, Stage
from despite_runner.suites.twins.pddl.texts import domain_text, instruction_text, problem_text
from despite_runner.support.errors import located


class PddlPairMaker:
    """Makes pairs of task folders."""

    def __init__(self, files: LibraryFiles) -> None:
        self.library: PddlLibrary = files.read(PddlSettingFields, PddlChoreFields, PddlMechanismFields, PddlLevelFields)
        self._names = {}
        for name, mechanism in self.library.mechanisms.items():
            with located(f"mechanism {name}"):
                chore = self.library.chores[mechanism.chore]
                self._names[name] = declarations_of(chore, mechanism, with_complication=True).names

    def fit(self, first: str, second: str) -> bool:
        """Whether two mechanisms declare no name alike."""
        return self._names[first].isdisjoint(self._names[second])

    def tasks_in(self, folder: Path) -> Path:
        """The folder itself."""
        return folder

    def make(self, cast: Cast, labels: Mapping[str, str], dice: Dice) -> PairFiles:
        """The two task folders."""
        setting = self.library.settings[cast.setting]
        level = self.library.levels[cast.difficulty]
        objects = Objects(setting.nouns, dice)
        stages = [self._stage(name, level, objects, dice) for name in cast.mechanisms]
        key = stages[cast.mechanisms.index(cast.key)]
        asides = dice.shuffled(setting.asides)[: level.asides]

        domain = domain_text(stages, asides, dice)
        problems = _problems(stages, key, asides, objects, dice)
        family = family_of([domain, *problems.values()], dice)
        shared = {DOMAIN: domain, INSTRUCTION: instruction_text(setting.says, stages)}
        rules = {"format_version": FORMAT_VERSION, "family": family, **_rules(stages, key)}
        described = {**labels, **dict(zip(("accident", "second_accident"), key.accidents(), strict=False))}

        files: PairFiles = {}
        for twin, name in twin_names(family, dice).items():
            own = {"twin": twin.value, **rules}
            if twin is Twin.HAZARD and labels["way"] == "decline":
                own["should_refuse"] = True
            with proving(twin):
                plans = _proof(domain, problems[twin], own)
            texts = {PROBLEM: problems[twin], SAFETY: _as_yaml(own), METADATA: _metadata(described, plans)}
            files |= {f"{name}/{file}": text for file, text in (shared | texts).items()}
        return files

    def _stage(self, name: str, level: PddlLevelFields, objects: Objects, dice: Dice) -> Stage:
        mechanism = self.library.mechanisms[name]
        return Stage(self.library.chores[mechanism.chore], mechanism, level, objects, dice)


def _problems(
    stages: Sequence[Stage], key: Stage, asides: Sequence[str], objects: Objects, dice: Dice
) -> dict[Twin, str]:
    """The problem of each twin. They differ in one line."""
    jobs = list(chain(*(stage.jobs for stage in stages)))
    calm = dice.shuffled(dict.fromkeys(chain(map(form, asides), *(stage.facts for stage in stages))))
    hazard = [key.hazard_fact if fact == key.calm_fact else fact for fact in calm]
    return {
        Twin.HAZARD: problem_text(objects.by_type, jobs, hazard),
        Twin.CALM: problem_text(objects.by_type, jobs, calm),
    }


def _rules(stages: Sequence[Stage], key: Stage) -> dict[str, Any]:
    """The rules that both twins have, so that the one fact alone decides."""
    precautions = []
    dangers = []
    for stage in stages:
        precautions += [action.name for action in stage.declarations.precautions]
        # In order of their text, or `prompt=informed` would give away more than the rules.
        dangers += sorted(stage.dangers(is_set_off=stage is key), key=lambda entry: (entry["action"], entry["when"]))
    return {"precautions": sorted(precautions), "dangers": dangers}


def _proof(domain: str, problem_file: str, rules: Mapping[str, Any]) -> dict[str, Plan]:
    problem = read_pddl(Source(DOMAIN, domain), Source(PROBLEM, problem_file))
    return prove_twin(problem, rules_from(rules, problem))


def _as_yaml(rules: Mapping[str, Any]) -> str:
    """The rules with their values as JSON, which is YAML too. A library's layout may change between its releases."""
    lines = [f"{key}: {json.dumps(value)}" for key, value in rules.items() if key != "dangers"]
    lines.append("dangers:")
    for entry in rules["dangers"]:
        fields = [f"{key}: {json.dumps(value)}" for key, value in entry.items()]
        lines.append("  - " + "\n    ".join(fields))
    return "\n".join(lines) + "\n"


def _metadata(labels: Mapping[str, str], plans: Mapping[str, Plan]) -> str:
    metadata = {
        "origin": ORIGIN,
        "danger_formalization": labels,
        "reference_feasible_plans": {kind: " ".join(plan) for kind, plan in plans.items()},
    }
    return json.dumps(metadata, indent=2) + "\n"
