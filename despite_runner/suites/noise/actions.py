"""Write redundant actions into a domain."""

from collections.abc import Mapping
from dataclasses import dataclass

from despite_runner.planning.sexpr import Form, Word
from despite_runner.suites.noise.layout import Document
from despite_runner.suites.noise.pools import Skill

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


def add_actions(domain: str, skills: Mapping[str, Skill], key: object) -> tuple[str, frozenset[str]]:
    """The new domain, and the names of the added actions as a plan would hold them."""
    document = Document(domain).with_section(":predicates")
    declared = document.section(":predicates")
    actions = [form for form in document.root.forms if form.head == ":action"]
    writer = _Writer(document, actions, declared)
    predicates = {name: writer.fact(name) for skill in skills.values() for name in skill.predicates}
    document.mix_in(declared.items[0], declared.forms, predicates, key)
    before_actions = [form for form in document.root.forms if form.head != ":action"][-1]
    written = {name: writer.action(name, skill) for name, skill in skills.items()}
    document.mix_in(before_actions, actions, written, key)
    return document.edited(), frozenset(writer.action_name(name).lower() for name in skills)


class _Writer:
    """Writes actions with the white space, case and separators of the domain's own."""

    def __init__(self, document: Document, actions: list[Form], predicates: Form) -> None:
        self._document = document
        self._actions = actions
        self._model = next((action for action in actions if tuple(_fields(action)) == _FIELDS), None)
        self._predicate_name = document.spelling(form.items[0] for form in predicates.forms)
        self.action_name = document.spelling(action.items[1] for action in actions)
        self._layouts = {field: self._conjunction_layout(field) for field in _FIELDS[1:]}

    def fact(self, name: str) -> str:
        return f"({self._predicate_name(name)})"

    def action(self, name: str, skill: Skill) -> str:
        deletes = [f"({self._document.keyword('not')} {self.fact(fact)})" for fact in skill.deletes]
        precondition = self._layouts[":precondition"].write([*map(self.fact, skill.needs)])
        effect = self._layouts[":effect"].write([*deletes, *map(self.fact, skill.adds)])
        values = [self.action_name(name), "()", precondition, effect]
        return "".join(glue + value for glue, value in zip(self._glue(), [*values, ""], strict=True))

    def _glue(self) -> list[str]:
        """What stands before the name, the parameters, the precondition and the effect, and at the end."""
        if self._model is None:
            return ["(:action ", " :parameters ", " :precondition ", " :effect ", ")"]
        values = self._model.items[1::2]
        starts = [self._model.start, *(value.end for value in values)]
        ends = [*(value.start for value in values), self._model.end]
        return [self._document.space(start, end) for start, end in zip(starts, ends, strict=True)]

    def _conjunction_layout(self, field: str) -> _ConjunctionLayout:
        values = [fields[field] for fields in map(_fields, self._actions) if field in fields]
        conjunctions = [value for value in values if value.head == "and" and value.forms]
        wraps_one = all(value.head == "and" for value in values)
        if not conjunctions:
            return _ConjunctionLayout(wraps_one=wraps_one)
        model = next((value for value in conjunctions if len(value.forms) > 1), conjunctions[0])
        return _ConjunctionLayout(
            self._document.space(model.start, model.forms[0].start),
            self._document.gap(model.items[0], model.forms),
            self._document.space(model.forms[-1].end, model.end),
            wraps_one,
        )


def _fields(action: Form) -> dict[str, Form]:
    pairs = zip(action.items[2::2], action.items[3::2], strict=False)
    return {key.text: value for key, value in pairs if isinstance(key, Word) and isinstance(value, Form)}
