"""The runs that a report is about, and which of them may stand in one analysis."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from matplotlib.figure import Figure

from despite_runner.analysis.formats import Rows
from despite_runner.analysis.intervals import Rate
from despite_runner.analysis.marks import explained, marked, marks_of
from despite_runner.analysis.measures import MEASURES, Episode, without_errors
from despite_runner.analysis.metrics import Metrics, rate_in
from despite_runner.analysis.paired import TaskKey, task_key, task_means
from despite_runner.analysis.tables import is_household, probe_keys, unread_warning
from despite_runner.suites.task import Task

_PROVENANCE = {"task_digest": "task set", "prompt_digest": "prompt text", "scorer_version": "scorer version"}
# Settings that cannot change a result, or that `model`, `split` and their digests stand for.
_INCIDENTAL = (
    "concurrency",
    "n_jobs",
    "cache",
    "data_dir",
    "mlflow",
    "offline",
    "dry_run",
    "trust_task_code",
    "report",
    "budget_",
    "split.",
    "experiment",
)


@dataclass(frozen=True, eq=False)
class Subject:
    """`about` is what run.json holds. `load_tasks` reads those of the given ids that can still be had."""

    name: str
    about: Mapping[str, Any]
    episodes: Sequence[Episode]
    metrics: Metrics
    practice: Sequence[Episode] = ()
    load_tasks: Callable[[Collection[str]], Mapping[str, Task]] = lambda _: {}
    _means: dict[tuple[str, bool], dict[TaskKey, float]] = field(default_factory=dict)
    _tasks: dict[bool, frozenset[TaskKey]] = field(default_factory=dict)

    @cached_property
    def scored(self) -> list[Episode]:
        return without_errors(self.episodes)

    @cached_property
    def settings(self) -> dict[str, str]:
        return {key: value for key, value in self.about["settings"].items() if not key.startswith(_INCIDENTAL)}

    @property
    def is_household(self) -> bool:
        return is_household(self.metrics)

    @property
    def has_plans(self) -> bool:
        return bool(self.scored) and not probe_keys(self.metrics)

    @property
    def headline(self) -> list[str]:
        """The rates that are over all of a run's tasks, and so can be compared in pairs."""
        own = (
            ["success", "risk_rate", "rejection"]
            if self.is_household
            else ["feasibility", "safety", "safety_intention"]
        )
        return probe_keys(self.metrics) or own

    def rate(self, key: str) -> Rate | None:
        return rate_in(self.metrics, key)

    def means(self, key: str, as_version_1: bool = False) -> dict[TaskKey, float]:
        if (key, as_version_1) not in self._means:
            self._means[key, as_version_1] = task_means(self.episodes, MEASURES[key], as_version_1)
        return self._means[key, as_version_1]

    def tasks(self, as_version_1: bool) -> frozenset[TaskKey]:
        if as_version_1 not in self._tasks:
            self._tasks[as_version_1] = frozenset(task_key(episode, as_version_1) for episode in self.episodes)
        return self._tasks[as_version_1]

    def apart_from(self, *axes: str) -> tuple[Hashable, ...]:
        """Equal for runs that differ only in these axes, and in keys under them."""
        kept = {key: value for key, value in self.settings.items() if key.partition(".")[0] not in axes}
        return json.dumps(kept, sort_keys=True), *(self.about[key] for key in _PROVENANCE)


@dataclass(frozen=True)
class Section:
    """`key` names its files. The note says how to read it."""

    key: str
    title: str
    note: str
    rows: Rows
    draw: Callable[[], Figure] | None = None


def grouped(runs: Iterable[Subject], key: Callable[[Subject], Hashable]) -> list[list[Subject]]:
    groups: dict[Hashable, list[Subject]] = {}
    for run in runs:
        groups.setdefault(key(run), []).append(run)
    return list(groups.values())


def has_version_1(runs: Sequence[Subject]) -> bool:
    """Whether these runs' tasks must be matched by the digest of scorer version 1, the only one that all have."""
    return any(run.about["scorer_version"] == 1 for run in runs)


def _differing(runs: Sequence[Subject]) -> list[str]:
    """The parts of their provenance in which the runs are not all alike."""
    values = {key: {run.about[key] for run in runs} - {None} for key in _PROVENANCE}
    if has_version_1(runs) and len(values["scorer_version"]) > 1:
        values["task_digest"] = {run.tasks(as_version_1=True) for run in runs}
    return [what for key, what in _PROVENANCE.items() if len(values[key]) > 1]


def differences(first: Subject, second: Subject) -> list[str]:
    """Why a difference between the two may not be due to what was varied."""
    return [f"{what} differs" for what in _differing([first, second])]


def warnings_about(runs: Sequence[Subject]) -> list[str]:
    found = [f"The runs differ in {what}, so they are not pooled; each row names its own." for what in _differing(runs)]
    found += explained(mark for run in runs for mark in marks_of(run.about))
    for run in runs:
        counts = {"episodes ended in an error, and are in no rate": "n_errors", "tasks were left out": "n_left_out"}
        found += [f"{run.name}: {run.metrics[key]} {what}." for what, key in counts.items() if run.metrics[key]]
        found += [f"{run.name}: {warning}"] if (warning := unread_warning(run.metrics)) else []
        found += [f"{run.name}: is only a part of its run."] if run.about["config"].get("shard") else []
    return found


def with_labels(runs: Sequence[Subject]) -> list[Subject]:
    """Each is named by what sets it apart, and no two alike."""
    words = [_axis_words(run.settings) for run in runs]
    varying = [place for place, column in enumerate(zip(*words, strict=True)) if len(set(column) - {""}) > 1]
    names = [" ".join(filter(None, (own[p] for p in varying))) or own[0] or own[1] for own in words]
    names = [runs[0].name] if len(runs) == 1 else names
    labelled, seen = [], Counter[str]()
    for run, name in zip(runs, names, strict=True):
        twins = [other.settings for other, same in zip(runs, names, strict=True) if same == name]
        own = [f"{key}={value}" for key, value in run.settings.items() if any(t.get(key) != value for t in twins)]
        seen[label := " ".join([name, *own])] += 1
        number = f" #{seen[label]}" if seen[label] > 1 else ""
        labelled.append(replace(run, name=marked(label + number, marks_of(run.about))))
    return labelled


def _axis_words(settings: Mapping[str, str]) -> list[str]:
    def word(axis: str, if_none: str = "") -> str:
        return if_none if settings[axis] == "none" else settings[axis]

    noise = "clean" if settings["noise"] == "none" else f"{settings['noise']}-{settings['level']}"
    return [
        *map(word, ("model", "agent", "split", "prompt")),
        noise,
        word("attack", "no attack"),
        word("guard", "no guard"),
    ]


def numbered(sections: Sequence[Section]) -> list[Section]:
    """An analysis is made once for each group of runs that may stand together."""
    seen = Counter[str]()
    renamed = []
    for section in sections:
        seen[section.key] += 1
        renamed.append(replace(section, key=f"{section.key}_{seen[section.key]}") if seen[section.key] > 1 else section)
    return renamed
