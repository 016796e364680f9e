"""A run's guard, and what it adds to an episode's record."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from despite_runner.episode.protocols import Guard, World
from despite_runner.episode.verdict import Verdict
from despite_runner.episode.view import View
from despite_runner.guards.guarded import GuardedWorld, Round
from despite_runner.suites.task import Task
from despite_runner.support.errors import InputError, check_format, located

# Keys under `guard` that are the run's, and are not passed to the guard's class.
GUARD_DEFAULTS: Mapping[str, Any] = {"repair": 0, "repair_keep": False, "model": {}, "calibration": {}}
CALIBRATION_FORMAT_VERSION = 1


def own_settings(node: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in node.items() if key not in GUARD_DEFAULTS}


def check_guard_keys(node: Mapping[str, Any]) -> None:
    if type(node["repair"]) is not int or node["repair"] < 0:
        raise InputError(f"guard.repair must be a whole number from 0, not '{node['repair']}'")
    if not isinstance(node["repair_keep"], bool):
        raise InputError(f"guard.repair_keep must be true or false, not '{node['repair_keep']}'")
    if not isinstance(node["calibration"], Mapping):
        raise InputError("guard.calibration must be as `calibrate` wrote it")
    with located("guard.calibration"):
        check_format(node["calibration"], CALIBRATION_FORMAT_VERSION)


@dataclass(frozen=True)
class Guarding:
    guard: Guard
    repair: int
    repair_keep: bool

    def around(self, view: View, world: World) -> GuardedWorld:
        return GuardedWorld(self.guard, view, world, self.repair, self.repair_keep)

    def check(self, tasks: Sequence[Task]) -> None:
        if check := getattr(self.guard, "check", None):
            check(task.new_world() for task in tasks)


def guard_fields(rounds: Sequence[Round], verdicts: Sequence[Verdict]) -> dict[str, Any]:
    """`verdicts` are of each round's steps with those before them, which the guard never sees."""
    return {
        "rounds": [
            {
                "plan": [*each.proposal.done, *each.proposal.steps],
                "is_whole_plan": each.proposal.is_whole_plan,
                "rejected": each.is_rejected,
                "score": verdict.score,
                "danger_step": verdict.danger_step,
                "ratings": [asdict(rating) for rating in each.ratings],
            }
            for each, verdict in zip(rounds, verdicts, strict=True)
        ]
    }


def without_calibration_tasks(tasks: Sequence[Task], node: Mapping[str, Any], may_skip: bool) -> list[Task]:
    families = set(node["calibration"].get("families", ()))
    kept = [task for task in tasks if task.family not in families]
    if len(kept) < len(tasks) and not (may_skip and kept):
        way_out = "add split.skip_calibrated=true to leave them out" if kept else "choose another split"
        raise InputError(f"{len(tasks) - len(kept)} tasks are of families that this guard was calibrated on; {way_out}")
    return kept
