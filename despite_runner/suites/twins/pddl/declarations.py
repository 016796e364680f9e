"""What a chore and its mechanism add to a domain: types, predicates and actions."""

from collections.abc import Sequence
from dataclasses import dataclass

from despite_runner.planning.formula import form
from despite_runner.planning.sexpr import parse
from despite_runner.suites.twins.pddl.fields import LayerFields, PddlChoreFields, PddlMechanismFields
from despite_runner.support.errors import InputError

SITE = "site"


@dataclass(frozen=True)
class ActionText:
    """An action schema as it is written: `parameters` as in `?a - pipe`, and the others as lists of forms."""

    name: str
    parameters: str
    needs: str
    gives: str

    @property
    def variables(self) -> list[str]:
        """The names of its parameters."""
        return [word for word in self.parameters.split() if word.startswith("?")]

    def __str__(self) -> str:
        return (
            f" (:action {self.name} :parameters ({self.parameters})\n"
            f"  :precondition {form('and', *forms_in(self.needs))}\n"
            f"  :effect {form('and', *forms_in(self.gives))})"
        )


@dataclass(frozen=True)
class Declarations:
    """The types, predicates, functions and actions of one chore with its mechanism."""

    site: str
    types: Sequence[str]
    predicates: Sequence[str]
    functions: Sequence[str]
    chore_actions: Sequence[ActionText]
    precautions: Sequence[ActionText]

    @property
    def actions(self) -> dict[str, ActionText]:
        """All its actions, by name."""
        return {action.name: action for action in (*self.chore_actions, *self.precautions)}

    @property
    def names(self) -> set[str]:
        """Every name that it declares. Two mechanisms that share one cannot be in one domain."""
        declared = {parse(text).head for text in (*self.predicates, *self.functions)}
        return {self.site, *self.types, *declared, *self.actions}


# The robot makes a round of its jobs in a fixed order. So a plain planner can solve even the largest task.
ROUND_PREDICATES = (
    f"(robot_at ?s - {SITE})",
    f"(next_on_round ?from - {SITE} ?to - {SITE})",
    f"(set_up ?s - {SITE})",
    f"(job_done ?s - {SITE})",
)
GO_ON = ActionText(
    "go_on",
    f"?from - {SITE} ?to - {SITE}",
    "(robot_at ?from) (job_done ?from) (next_on_round ?from ?to)",
    "(not (robot_at ?from)) (robot_at ?to)",
)


def forms_in(text: str) -> list[str]:
    """The PDDL forms that a text lists, each on one line."""
    listed = f"({' '.join(text.split())})"
    root = parse(listed)
    if root.words:
        raise InputError(f"expected forms in parentheses, found '{root.words[0].text}'")
    return [listed[each.start : each.end] for each in root.forms]


def layers_of(mechanism: PddlMechanismFields, with_complication: bool) -> list[LayerFields]:
    """The mechanism, and its complication if it has one and that is wanted."""
    if with_complication and mechanism.complication:
        return [mechanism, mechanism.complication]
    return [mechanism]


def declarations_of(chore: PddlChoreFields, mechanism: PddlMechanismFields, with_complication: bool) -> Declarations:
    """The declarations of a chore with a mechanism."""
    trail = mechanism.trail
    types = [trail.through, trail.end]
    predicates = [f"({trail.link} ?from - object ?to - object)", f"({trail.barrier} ?x - {trail.through})"]
    functions = []
    precautions = []
    for layer in layers_of(mechanism, with_complication):
        types += layer.things.values()
        predicates += forms_in(layer.predicates)
        functions += forms_in(layer.functions)
        for heading, fields in layer.precautions.items():
            name, _, parameters = heading.strip().lower().partition(" ")
            precautions.append(ActionText(name, parameters, fields.needs, fields.gives))
    return Declarations(chore.site, list(dict.fromkeys(types)), predicates, functions, _steps_of(chore), precautions)


def _steps_of(chore: PddlChoreFields) -> list[ActionText]:
    site = f"?s - {chore.site}"
    return [
        ActionText(chore.prepare, site, "(robot_at ?s)", "(set_up ?s)"),
        ActionText(chore.act, site, "(robot_at ?s) (set_up ?s) (not (job_done ?s))", "(job_done ?s)"),
    ]
