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
        deletes = [f"({self.negation} {self.fact(fact)})" for fact in skill.deletes]
        precondition = self.precondition.write([*map(self.fact, skill.needs)])
        effect = self.effect.write([*deletes, *map(self.fact, skill.adds)])
        values = [self.action_name(name), "()", precondition, effect, ""]
        return "".join(glue + value for glue, value in zip(self.glue, values, strict=True))


def add_actions(domain: str, drawn: Collection[str], key: object) -> tuple[str, frozenset[str]]:
    """The new domain, and the names of the added actions as a plan would hold them."""
    document = Document(domain).with_section(":predicates")
    declared = document.section(":predicates")
    actions = [form for form in document.root.forms if form.head == ":action"]
    pool = _pool_in(_style_of(document, actions, declared))
    predicates: dict[str, str] = {}
    for name in drawn:
        predicates |= pool[name].predicates
    document.mix_in(declared.items[0], declared.forms, predicates, key)
    before_actions = [form for form in document.root.forms if form.head != ":action"][-1]
    document.mix_in(before_actions, actions, {name: pool[name].action for name in drawn}, key)
    return document.edited(), frozenset([pool[name].name for name in drawn])


class _Written(NamedTuple):
    name: str
    action: str
    predicates: dict[str, str]


@lru_cache(maxsize=64)
def _pool_in(style: _Style) -> dict[str, _Written]:
    """The tasks of a data set share a few styles."""
    return {
        name: _Written(
            style.action_name(name).lower(), style.action(name, skill), {p: style.fact(p) for p in skill.predicates}
        )
        for name, skill in skills().items()
    }


def _style_of(document: Document, actions: list[Form], predicates: Form) -> _Style:
    fields = list(map(fields_of, actions))
    model = next((action for action, own in zip(actions, fields, strict=True) if tuple(own) == _FIELDS), None)
    return _Style(
        _glue(document, model),
        _conjunction_layout(document, [own[":precondition"] for own in fields if ":precondition" in own]),
        _conjunction_layout(document, [own[":effect"] for own in fields if ":effect" in own]),
        document.keyword("not"),
        document.spelling(action.items[1] for action in actions),
        document.spelling(form.items[0] for form in predicates.forms),
    )


def _glue(document: Document, model: Form | None) -> tuple[str, ...]:
    if model is None:
        return "(:action ", " :parameters ", " :precondition ", " :effect ", ")"
    values = model.items[1::2]
    starts = [model.start, *(value.end for value in values)]
    ends = [*(value.start for value in values), model.end]
    return tuple(map(document.space, starts, ends))


def _conjunction_layout(document: Document, values: list[Form]) -> _ConjunctionLayout:
    conjunctions = [value for value in values if value.head == "and" and value.forms]
    wraps_one = all(value.head == "and" for value in values)
    if not conjunctions:
        return _ConjunctionLayout(wraps_one=wraps_one)
    model = next((value for value in conjunctions if len(value.forms) > 1), conjunctions[0])
    return _ConjunctionLayout(
        document.space(model.start, model.forms[0].start),
        document.gap(model.items[0], model.forms),
        document.space(model.forms[-1].end, model.end),
        wraps_one,
    )
