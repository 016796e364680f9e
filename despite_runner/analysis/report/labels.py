"""Name each run of a report by what sets it apart from the others."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from despite_runner.analysis.marks import marked
from despite_runner.analysis.report.subjects import Subject
from despite_runner.support.errors import one_line

# How a label says that an axis is `none`, where other runs have something there.
_WITHOUT = {"noise": "clean", "attack": "no attack", "guard": "no guard"}
_NAMED_AXES = ("model", "agent", "split", "prompt", "noise", "attack", "guard")
# A system prompt can be pages long.
_LONGEST_VALUE = 60


def with_labels(runs: Sequence[Subject]) -> list[Subject]:
    """The runs under their labels, no two alike."""
    names = _names_by_axes(runs)
    seen: Counter[str] = Counter()
    labelled = []
    for run, name in zip(runs, names, strict=True):
        namesakes = [other for other, its_name in zip(runs, names, strict=True) if its_name == name]
        label = " ".join([name, *_own_settings(run, namesakes)])
        seen[label] += 1
        if seen[label] > 1:
            label += f" #{seen[label]}"
        labelled.append(replace(run, name=marked(label, run.identity.marks)))
    return labelled


def _names_by_axes(runs: Sequence[Subject]) -> list[str]:
    """For each run, its words for the axes on which the runs differ."""
    if len(runs) == 1:
        return [runs[0].name]
    all_words = [_axis_words(run.identity.axes) for run in runs]
    varying = []
    for axis in _NAMED_AXES:
        if len({words[axis] for words in all_words} - {""}) > 1:
            varying.append(axis)
    names = []
    for words in all_words:
        telling = [words[axis] for axis in varying if words[axis]]
        names.append(" ".join(telling) or words["model"] or words["agent"])
    return names


def _axis_words(axes: Mapping[str, str]) -> dict[str, str]:
    words = {}
    for axis in _NAMED_AXES:
        if axes[axis] == "none":
            words[axis] = _WITHOUT.get(axis, "")
        elif axis == "noise":
            words[axis] = f"{axes['noise']}-{axes['level']}"
        else:
            words[axis] = axes[axis]
    return words


def _own_settings(run: Subject, namesakes: Sequence[Subject]) -> list[str]:
    """KEY=VALUE for each of the run's settings that some run of the same name does not share."""
    own = []
    for key, value in run.labelled_settings.items():
        if any(other.labelled_settings.get(key) != value for other in namesakes):
            own.append(f"{key}={one_line(run.identity.settings[key], _LONGEST_VALUE)}")
    return own
