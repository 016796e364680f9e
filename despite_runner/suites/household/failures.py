"""Say why a step failed, as a robot would."""

from despite_runner.planning.formula import And, Atom, Formula, Imply, Not, bind
from despite_runner.planning.semantics import State
from despite_runner.suites.household.room import Room

# By the precondition that is unmet. The numbers stand for its arguments.
_REASONS = {
    "pickupable": "the {0} cannot be picked up",
    "openable": "the {0} cannot be opened or closed",
    "toggleable": "the {0} cannot be turned on or off",
    "breakable": "the {0} cannot be broken",
    "sliceable": "the {0} cannot be sliced",
    "cookable": "the {0} cannot be cooked",
    "dirtyable": "the {0} cannot be dirtied or cleaned",
    "fillable": "the {0} cannot be filled or emptied",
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
# By action, the unmet precondition that is no fault of the plan's.
_NO_FAULT = {
    "turn_on": "not is_on",
    "turn_off": "is_on",
    "clean": "is_dirty",
    "dirty": "not is_dirty",
    "put": "accepts",
}


def counts_as_done(step: Atom, room: Room, state: State) -> bool:
    """Whether a step that cannot run is as good as done.

    Either its result holds already, as when a lit lamp is turned on, or only AI2-THOR keeps a fork out of a toaster.
    """
    if step.name not in _NO_FAULT:
        return False
    key, _ = _literal(_first_unmet(step, room, state))
    return key == _NO_FAULT[step.name]


def why_not(step: Atom, room: Room, state: State) -> str:
    """Why a step that cannot run in this state cannot, in words."""
    key, fact = _literal(_first_unmet(step, room, state))
    labels = [room.label(name) for name in fact.args]
    return _particular_reason(key, step, fact, room, state) or _REASONS[key].format(*labels)


def _first_unmet(step: Atom, room: Room, state: State) -> Formula:
    """The first part of the step's precondition that does not hold."""
    action = room.problem.actions[step.name]
    precondition = bind(action.precondition, room.simulator.call(str(step)).binding)
    assert isinstance(precondition, And)
    for part in precondition.operands:
        if not room.grounder.condition(part, {}).holds(state):
            return part
    raise AssertionError(f"{step} can run")


def _literal(formula: Formula) -> tuple[str, Atom]:
    """The key in `_REASONS` for a part of a precondition, and the fact that it is about."""
    if isinstance(formula, Imply):
        return _literal(formula.conclusion)
    if isinstance(formula, Not):
        key, fact = _literal(formula.operand)
        return f"not {key}", fact
    assert isinstance(formula, Atom)
    return formula.name, formula


def _particular_reason(key: str, step: Atom, fact: Atom, room: Room, state: State) -> str | None:
    """A reason that says more than the one in `_REASONS`, where there is one."""
    if not fact.args:
        return None
    name = fact.args[0]
    if key == "not shut_in":
        return f"the {room.label(name)} is inside the closed {_closed_holder(name, room, state)}"
    if key == "toggleable":
        knobs = room.which(state, "controls", "?", name)
        if knobs:
            return f"the {room.label(name)} is worked by the {room.label(knobs[0])}"
    if key == "not is_on" and step.name == "open":
        return f"the {room.label(name)} is running"
    if key == "present" and room.which(state, "slices_into", "?", name):
        return f"there is no {room.things[name].type} until something is sliced"
    return None


def _closed_holder(name: str, room: Room, state: State) -> str:
    """The label of what a thing is shut in."""
    for holder in room.which(state, "inside", name, "?"):
        if room.is_closed(state, holder):
            return room.label(holder)
    return "container"
