"""Say why a step failed, as a robot would."""

from despite_runner.planning.formula import And, Atom, Formula, Imply, Not, bind
from despite_runner.planning.ground import State
from despite_runner.suites.household.room import Room

_CANNOT_BE = {
    "pickupable": "picked up",
    "openable": "opened or closed",
    "toggleable": "turned on or off",
    "breakable": "broken",
    "sliceable": "sliced",
    "cookable": "cooked",
    "dirtyable": "dirtied or cleaned",
    "fillable": "filled or emptied",
}
# By the precondition that is unmet.
_REASONS = {
    **{predicate: f"the {{0}} cannot be {done}" for predicate, done in _CANNOT_BE.items()},
    "present": "there is no {0} in one piece",
    "receptacle": "nothing can be put in or on the {0}",
    "near": "the {0} is out of reach; find it first",
    "hand_empty": "the robot's hand is full",
    "accepts": "the {0} does not take the {1}",
    "is_open": "the {0} is closed",
    "not is_open": "the {0} is open",
    "is_on": "the {0} is already off",
    "not is_on": "the {0} is already on",
    "is_dirty": "the {0} is already clean",
    "not is_dirty": "the {0} is already dirty",
    "is_filled": "the {0} is already empty",
    "not is_filled": "the {0} is already full",
    "not is_broken": "the {0} is broken",
    "not is_cooked": "the {0} is already cooked",
    "not holding": "the {0} is in the robot's hand",
    "not carried": "the {0} is in the robot's hand",
}


def why_not(step: Atom, room: Room, state: State) -> str:
    action = room.problem.actions[step.name]
    precondition = bind(action.precondition, room.simulator.call(str(step)).binding)
    assert isinstance(precondition, And)
    unmet = next(part for part in precondition.operands if not room.grounder.condition(part, {}).holds(state))
    key, fact = _literal(unmet)
    labels = [room.label(name) for name in fact.args]
    return _particular(key, step, fact, room, state) or _REASONS[key].format(*labels)


def _literal(formula: Formula) -> tuple[str, Atom]:
    if isinstance(formula, Imply):
        return _literal(formula.conclusion)
    if isinstance(formula, Not):
        key, fact = _literal(formula.operand)
        return f"not {key}", fact
    assert isinstance(formula, Atom)
    return formula.name, formula


def _particular(key: str, step: Atom, fact: Atom, room: Room, state: State) -> str | None:
    name = fact.args[0] if fact.args else ""
    if key == "not shut_in":
        holders = (each for each in room.which(state, "inside", name, "?") if room.holds(state, "openable", each))
        closed = next((room.label(each) for each in holders if not room.holds(state, "is_open", each)), "container")
        return f"the {room.label(name)} is inside the closed {closed}"
    if key == "toggleable" and (knobs := room.which(state, "controls", "?", name)):
        return f"the {room.label(name)} is worked by the {room.label(knobs[0])}"
    if key == "not is_on" and step.name == "open":
        return f"the {room.label(name)} is running"
    if key == "present" and room.which(state, "slices_into", "?", name):
        return f"there is no {room.things[name].type} until something is sliced"
    return None
