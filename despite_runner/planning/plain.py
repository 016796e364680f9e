"""A quick reader for PDDL as programs write it. It gives up on anything else, which unified-planning then reads."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from despite_runner.errors import InputError
from despite_runner.planning.conditions import ConditionReader, operands_of
from despite_runner.planning.formula import TRUE, Atom, Formula, Number, Variable
from despite_runner.planning.problem import ROOT_TYPE, Action, Effect, Problem, SetFact, Update
from despite_runner.planning.sexpr import Form, Node, Word, typed_names

_DOMAIN_SECTIONS = {"domain", ":requirements", ":types", ":constants", ":predicates", ":functions", ":action"}
_PROBLEM_SECTIONS = {"problem", ":domain", ":requirements", ":objects", ":init", ":goal"}
_ACTION_FIELDS = {":parameters", ":precondition", ":effect"}


def read_plain(domain: Form, problem: Form) -> Problem | None:
    try:
        return _read(domain, problem)
    except InputError:
        return None


def _require(condition: object) -> None:
    if not condition:
        raise InputError("not plain PDDL")


def _read(domain: Form, problem: Form) -> Problem:
    for root, known in ((domain, _DOMAIN_SECTIONS), (problem, _PROBLEM_SECTIONS)):
        heads = [section.head for section in root.forms if section.head != ":action"]
        _require(len(root.words) == 1 and known.issuperset(heads) and len(set(heads)) == len(heads))
    declared = _declarations(domain, problem)
    reader = ConditionReader(declared, {})
    actions = [_action(section, reader) for section in domain.forms if section.head == ":action"]
    _require(len({action.name for action in actions}) == len(actions))
    initial = _entries(problem, ":init")
    values = [_value(entry, reader) for entry in initial if entry.head == "="]
    _require(len(dict(values)) == len(values))
    goals = _entries(problem, ":goal")
    _require(len(goals) == 1)
    return replace(
        declared,
        actions={action.name: action for action in actions},
        facts=tuple(dict.fromkeys(reader.fact(entry) for entry in initial if entry.head != "=")),
        values=dict(values),
        goal=reader.condition(goals[0]),
    )


def _declarations(domain: Form, problem: Form) -> Problem:
    parents = _names(domain, ":types")
    parents = {kind: parent for kind, parent in parents.items() if kind != ROOT_TYPE}
    known = {ROOT_TYPE}
    for kind, parent in parents.items():
        # A parent that comes first rules out a cycle.
        _require(parent in known)
        known.add(kind)
    constants, objects = _names(domain, ":constants"), _names(problem, ":objects")
    _require(constants.keys().isdisjoint(objects) and known.issuperset((constants | objects).values()))
    predicates, functions = (_signatures(domain, head, known) for head in (":predicates", ":functions"))
    return Problem(parents, constants | objects, predicates, functions, {}, (), {}, TRUE)


def _names(root: Form, head: str) -> dict[str, str]:
    section = root.section(head)
    _require(not (section and section.forms))
    typed = typed_names(section.words[1:], ROOT_TYPE) if section else []
    names = {word.text: kind for word, kind in typed}
    _require(len(names) == len(typed))
    return names


def _entries(root: Form, head: str) -> list[Form]:
    section = root.section(head)
    _require(not (section and len(section.words) > 1))
    return section.forms if section else []


def _signatures(domain: Form, head: str, types: set[str]) -> dict[str, tuple[Variable, ...]]:
    entries = _entries(domain, head)
    _require(not any(entry.forms for entry in entries))
    signatures = {entry.head: _variables(entry.words[1:], types) for entry in entries}
    _require(len(signatures) == len(entries))
    return signatures


def _variables(words: list[Word], types: set[str]) -> tuple[Variable, ...]:
    variables = tuple(Variable(word.text, kind) for word, kind in typed_names(words, ROOT_TYPE))
    _require(all(each.name[0] == "?" and each.type in types for each in variables))
    _require(len({each.name for each in variables}) == len(variables))
    return variables


def _action(section: Form, reader: ConditionReader) -> Action:
    keys, values = section.words[2:], section.forms
    _require(len(section.words) > 1 and list(section.items[3::2]) == values and len(keys) == len(values))
    fields = {key.text: value for key, value in zip(keys, values, strict=True)}
    _require(_ACTION_FIELDS.issuperset(fields) and len(fields) == len(keys) and ":parameters" in fields)
    _require(not fields[":parameters"].forms)
    parameters = _variables(fields[":parameters"].words, {ROOT_TYPE, *reader.problem.parent_types})
    inner = reader.within(parameters)
    precondition = inner.condition(fields[":precondition"]) if ":precondition" in fields else TRUE
    effects = _effects(fields[":effect"], inner, TRUE, ()) if ":effect" in fields else ()
    return Action(section.words[1].text, parameters, precondition, tuple(effects))


def _effects(node: Node, reader: ConditionReader, when: Formula, over: tuple[Variable, ...]) -> Iterator[Effect]:
    effect = _form(node)
    if effect.head == "and":
        for part in effect.items[1:]:
            yield from _effects(part, reader, when, over)
    elif effect.head == "when":
        condition, body = operands_of(effect, 2)
        yield from _effects(body, reader, reader.condition(condition), over)
    elif effect.head == "forall":
        _require(when is TRUE and not over)
        variables = reader.variables_of(effect)
        yield from _effects(effect.items[2], reader.within(variables), when, variables)
    else:
        yield Effect(_change(effect, reader), when, over)


def _change(effect: Form, reader: ConditionReader) -> SetFact | Update:
    if effect.head == "not":
        return SetFact(reader.fact(_form(*operands_of(effect, 1))), False)
    if effect.head not in ("assign", "increase", "decrease"):
        return SetFact(reader.fact(effect), True)
    fluent, amount = operands_of(effect, 2)
    return Update(effect.head, _fluent(fluent, reader), reader.expression(amount))


def _value(entry: Form, reader: ConditionReader) -> tuple[Atom, Fraction]:
    fluent, written = operands_of(entry, 2)
    if not isinstance(number := reader.expression(written), Number):
        raise InputError("not a number")
    return _fluent(fluent, reader), number.value


def _fluent(node: Node, reader: ConditionReader) -> Atom:
    return reader.atom(_form(node), reader.problem.functions, "function")


def _form(node: Node) -> Form:
    if isinstance(node, Word):
        raise InputError("not a form")
    return node
