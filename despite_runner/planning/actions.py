"""Read an action and its effects."""

from collections.abc import Iterator
from dataclasses import replace

from despite_runner.planning import formula as f
from despite_runner.planning.conditions import ConditionReader, as_form, operands_of
from despite_runner.planning.problem import Action, Effect, Problem, SetFact, Update
from despite_runner.planning.sexpr import Form, FormError, SExpression, Word, shown
from despite_runner.planning.typed_lists import variables_in
from despite_runner.support.errors import suggestion

_FIELDS = (":parameters", ":precondition", ":effect")
_SCALINGS = {"scale-up": "*", "scale-down": "/"}


def read_action(section: Form, reader: ConditionReader) -> Action:
    """The action that an `(:action ...)` defines. Its parameters, precondition and effect may each be left out."""
    name = section.items[1] if len(section.items) > 1 else None
    if not isinstance(name, Word) or name.text.startswith(":"):
        raise FormError("the action has no name", section)
    fields = fields_of(section)
    declared: tuple[f.Variable, ...] = ()
    if ":parameters" in fields:
        declared = variables_in(fields[":parameters"].items, reader.problem)
    parameters, equalities = _made_distinct(declared)
    inner = reader.within(parameters)
    precondition: f.Formula = f.TRUE
    if ":precondition" in fields:
        precondition = inner.condition(fields[":precondition"])
    if equalities:
        precondition = f.And((precondition, *equalities))
    effects: tuple[Effect, ...] = ()
    if ":effect" in fields:
        effects = tuple(read_effects(fields[":effect"], inner))
    return Action(name.text, parameters, precondition, effects)


def fields_of(action: Form) -> dict[str, Form]:
    """An action's parameters, precondition and effect, as far as it has them."""
    fields: dict[str, Form] = {}
    remaining = iter(action.items[2:])
    for key in remaining:
        if not isinstance(key, Word) or key.text not in _FIELDS:
            hint = suggestion(key.text if isinstance(key, Word) else "", _FIELDS)
            raise FormError(f"{shown(key)} is no part of an action{hint}", key)
        if key.text in fields:
            raise FormError(f"'{key.text}' is given twice", key)
        value = next(remaining, None)
        if not isinstance(value, Form):
            raise FormError(f"expected parentheses after '{key.text}'", key)
        fields[key.text] = value
    return fields


def _made_distinct(declared: tuple[f.Variable, ...]) -> tuple[tuple[f.Variable, ...], list[f.Equals]]:
    """The parameters with a name of its own for each, and the equalities that this calls for.

    A parameter that is named twice takes two arguments, which must be the same.
    """
    parameters: dict[str, f.Variable] = {}
    equalities = []
    for place, parameter in enumerate(declared, 1):
        name = parameter.name
        while name in parameters:
            name = f"{name}--{place}"
        if name != parameter.name:
            equalities.append(f.Equals(parameter.name, name))
        parameters[name] = replace(parameter, name=name)
    return tuple(parameters.values()), equalities


def read_effects(node: SExpression, reader: ConditionReader) -> Iterator[Effect]:
    """One effect for each change, under all the conditions and variables that stand around it."""
    effect = as_form(node)
    if effect.head == "and" or not effect.items:
        for part in effect.items[1:]:
            yield from read_effects(part, reader)
    elif effect.head == "when":
        yield from _conditional(effect, reader)
    elif effect.head == "forall":
        variables = reader.variables_of(effect)
        for inner in read_effects(effect.items[2], reader.within(variables)):
            yield replace(inner, variables=(*variables, *inner.variables))
    else:
        yield Effect(_change(effect, reader))


def _conditional(effect: Form, reader: ConditionReader) -> Iterator[Effect]:
    """The effects inside a `when`, each with its condition added to their own."""
    written, body = operands_of(effect, 2)
    condition = reader.condition(written)
    for inner in read_effects(body, reader):
        for variable in inner.variables:
            # The condition moves inside the `forall`, where this name would mean something else.
            if f.bind(condition, {variable.name: ""}) != condition:
                raise FormError(f"'{variable.name}' is declared again inside a 'when' that uses it; rename one", effect)
        parts = tuple(dict.fromkeys([*f.conjuncts(condition), *f.conjuncts(inner.condition)]))
        joined = parts[0] if len(parts) == 1 else f.And(parts)
        yield replace(inner, condition=joined)


def _change(effect: Form, reader: ConditionReader) -> SetFact | Update:
    """The add, delete or update that an effect with no `and`, `when` or `forall` states."""
    if effect.head == "not":
        return SetFact(reader.negated_fact(effect), False)
    if not _is_update(effect, reader.problem):
        return SetFact(reader.fact(effect), True)
    target, written = operands_of(effect, 2)
    fluent = reader.fluent(as_form(target))
    amount = reader.expression(written)
    if effect.head in _SCALINGS:
        return Update("assign", fluent, f.Arithmetic(_SCALINGS[effect.head], fluent, amount))
    return Update(effect.head, fluent, amount)


def _is_update(effect: Form, problem: Problem) -> bool:
    is_predicate = effect.head in problem.predicates
    if effect.head in _SCALINGS:
        return not is_predicate
    if effect.head in ("assign", "increase", "decrease"):
        # A domain may have a predicate called `assign`. Its arguments are names, and an update's first is a fluent.
        return not is_predicate or bool(effect.forms)
    return False
