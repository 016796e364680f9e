"""Write redundant actions into a domain."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from despite_runner.planning.actions import fields_of
from despite_runner.planning.sexpr import Form
from despite_runner.suites.noise.layout import Document, Spelling
from despite_runner.suites.noise.pools import Skill, skills

_FIELDS = (":parameters", ":precondition", ":effect")


@dataclass(frozen=True)
class _ConjunctionLayout:
    """How a domain writes `(and ...)`. `wraps_one` if it does so around a single part too."""

    opening: str = "(and "
    gap: str = " "
    closing: str = ")"
    wraps_one: bool = True

    def write(self, parts: list[str]) -> str:
        if len(parts) == 1 and not self.wraps_one:
            return parts[0]
        return self.opening + self.gap.join(parts) + self.closing


@dataclass(frozen=True)
class _Style:
    """The white space, case and separators of a domain's own actions."""

    # What stands before the name, the parameters, the precondition and the effect, and at the end.
    glue: tuple[str, ...]
    precondition: _ConjunctionLayout
    effect: _ConjunctionLayout
    negation: str
    action_name: Spelling
    predicate_name: Spelling

    def fact(self, name: str) -> str:
        return f"({self.predicate_name(name)})"

    def action(self, name: str, skill: Skill) -> str:
        needs = [self.fact(fact) for fact in skill.needs]
        deletes = [f"({self.negation} {self.fact(fact)})" for fact in skill.deletes]
        adds = [self.fact(fact) for fact in skill.adds]
        values = [self.action_name(name), "()", self.precondition.write(needs), self.effect.write(deletes + adds), ""]
        return "".join(glue + value for glue, value in zip(self.glue, values, strict=True))


def add_actions(domain: str, drawn: Collection[str], key: object) -> tuple[str, frozenset[str]]:
    """The new domain, and the names of the added actions as a plan would hold them."""
    document = Document(domain).with_section(":predicates")
    declared = document.section(":predicates")
    actions = [form for form in document.root.forms if form.head == ":action"]
    other_sections = [form for form in document.root.forms if form.head != ":action"]
    pool = _pool_in(_style_of(document, actions, declared))
    new_predicates: dict[str, str] = {}
    new_actions = {}
    names = set()
    for name in drawn:
        written = pool[name]
        new_predicates |= written.predicates
        new_actions[name] = written.action
        names.add(written.name)
    document.mix_in(declared.items[0], declared.forms, new_predicates, key)
    document.mix_in(other_sections[-1], actions, new_actions, key)
    return document.edited(), frozenset(names)


class _WrittenSkill(NamedTuple):
    """A skill in a domain's style: its name in a plan, its action's text, and its predicates' texts by name."""

    name: str
    action: str
    predicates: dict[str, str]


@lru_cache(maxsize=64)
def _pool_in(style: _Style) -> dict[str, _WrittenSkill]:
    """Every skill, written in this style. It is kept, since the tasks of a data set share a few styles."""
    pool = {}
    for name, skill in skills().items():
        predicates = {predicate: style.fact(predicate) for predicate in skill.predicates}
        pool[name] = _WrittenSkill(style.action_name(name).lower(), style.action(name, skill), predicates)
    return pool


def _style_of(document: Document, actions: list[Form], predicates: Form) -> _Style:
    """The style of a domain's own actions and predicates."""
    example = None
    preconditions = []
    effects = []
    for action in actions:
        fields = fields_of(action)
        if example is None and tuple(fields) == _FIELDS:
            example = action
        if ":precondition" in fields:
            preconditions.append(fields[":precondition"])
        if ":effect" in fields:
            effects.append(fields[":effect"])
    return _Style(
        glue=_glue(document, example),
        precondition=_conjunction_layout(document, preconditions),
        effect=_conjunction_layout(document, effects),
        negation=document.keyword("not"),
        action_name=document.spelling(action.items[1] for action in actions),
        predicate_name=document.spelling(form.items[0] for form in predicates.forms),
    )


def _glue(document: Document, example: Form | None) -> tuple[str, ...]:
    """What stands around the name and the fields' values in an action that has all the fields."""
    if example is None:
        return "(:action ", " :parameters ", " :precondition ", " :effect ", ")"
    glue = []
    position = example.start
    for value in example.items[1::2]:
        glue.append(document.space(position, value.start))
        position = value.end
    glue.append(document.space(position, example.end))
    return tuple(glue)


def _conjunction_layout(document: Document, values: list[Form]) -> _ConjunctionLayout:
    """The layout of these preconditions or effects, taken from one with several parts if there is one."""
    conjunctions = [value for value in values if value.head == "and" and value.forms]
    wraps_one = all(value.head == "and" for value in values)
    if not conjunctions:
        return _ConjunctionLayout(wraps_one=wraps_one)
    with_several_parts = [value for value in conjunctions if len(value.forms) > 1]
    example = (with_several_parts or conjunctions)[0]
    return _ConjunctionLayout(
        opening=document.space(example.start, example.forms[0].start),
        gap=document.gap(example.items[0], example.forms),
        closing=document.space(example.forms[-1].end, example.end),
        wraps_one=wraps_one,
    )
