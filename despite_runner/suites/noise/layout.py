"""Add to PDDL text in the text's own layout, so that formatting does not mark what was added."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from despite_runner.planning.sexpr import Form, SExpression, parse
from despite_runner.support.seeds import draws

_COMMENT_LINE = re.compile(r"\r?\n[ \t]*;[^\r\n]*")
_COMMENT = re.compile(r"[ \t]*;[^\r\n]*")
_SECTION_ORDER = (":domain", ":requirements", ":types", ":constants", ":objects", ":predicates")


class Span(NamedTuple):
    """A stretch of a text, by its positions."""

    start: int
    end: int


class Spelling(NamedTuple):
    """A task's way of writing names. Calling it turns a `snake_case` name into that style."""

    separator: str
    is_upper: bool

    def __call__(self, name: str) -> str:
        if self.is_upper:
            name = name.upper()
        return name.replace("_", self.separator)


# A task is shown again in each repeat, and at each level of a sweep.
_parsed = lru_cache(maxsize=256)(parse)


class Document:
    """PDDL text, and edits to it at the positions of the original."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.root = _parsed(text)
        self._edits: list[tuple[Span, str]] = []

    def source(self, node: SExpression) -> str:
        """The node as the text writes it, in its own case."""
        return self.text[node.start : node.end]

    def replace(self, span: Span | SExpression, text: str) -> None:
        """Note that `text` is to stand in place of the span."""
        self._edits.append((Span(span.start, span.end), text))

    def insert(self, position: int, text: str) -> None:
        """Note that `text` is to be put in at this position of the original."""
        self.replace(Span(position, position), text)

    def edited(self) -> str:
        """The text with all edits made. Insertions at one position come in the order in which they were made."""
        pieces = []
        position = 0
        for span, text in sorted(self._edits, key=lambda edit: edit[0]):
            pieces += [self.text[position : span.start], text]
            position = span.end
        pieces.append(self.text[position:])
        return "".join(pieces)

    def space(self, start: int, end: int) -> str:
        """The text between two positions, without its comments."""
        text = self.text[start:end]
        if ";" in text:
            text = _COMMENT_LINE.sub("", text)
            text = _COMMENT.sub("", text)
        return text

    def gap(self, head: Span | SExpression, items: Sequence[Span | SExpression]) -> str:
        """The usual white space between the items, or else what parts the only one from `head`."""
        if len(items) == 1:
            items = [head, *items]
        gaps = Counter(self.space(before.end, after.start) for before, after in pairwise(items))
        for gap, _ in gaps.most_common():
            # Another section may stand between two actions.
            if not gap.strip():
                return gap or " "
        return " "

    def add_after(self, item: Span | SExpression, gap: str, text: str) -> None:
        """Insert `text` after an item, with `gap` between them."""
        position = item.end
        # A comment at the end of the line belongs to the item before it.
        comment = _COMMENT.match(self.text, position)
        if comment and "\n" in gap:
            position = comment.end()
        self.insert(position, gap + text)

    def mix_in(
        self, head: Span | SExpression, items: Sequence[Span | SExpression], new: dict[str, str], key: object
    ) -> None:
        """Shuffle the texts of `new` among `items`. The place of each depends only on its name and `key`."""
        gap = self.gap(head, items)
        numbers = draws(new, key, "place")
        slots: dict[int, list[str]] = {}
        for name in sorted(new, key=numbers.__getitem__):
            # The high bits choose the slot, and the rest the order within it.
            slot = (numbers[name] * (len(items) + 1)) >> 64
            slots.setdefault(slot, []).append(new[name])
        for slot, texts in slots.items():
            text = gap.join(texts)
            if not items:
                self.add_after(head, gap, text)
            elif slot == 0:
                self.insert(items[0].start, text + gap)
            else:
                self.add_after(items[slot - 1], gap, text)

    def keyword(self, word: str) -> str:
        """A PDDL keyword, in the case of the text's `define`."""
        if self.source(self.root.items[0]).isupper():
            return word.upper()
        return word

    def with_section(self, head: str) -> "Document":
        """This document, or a new one with the section added, empty, where PDDL wants it."""
        if self.root.section(head):
            return self
        earlier = _SECTION_ORDER[: _SECTION_ORDER.index(head)]
        before = self.root.forms[0]
        for form in self.root.forms:
            if form.head in earlier:
                before = form
        gap = self.gap(self.root.items[0], self.root.forms)
        self.add_after(before, gap, f"({self.keyword(head)})")
        return Document(self.edited())

    def section(self, head: str) -> Form:
        """The first section with this head, which the text must have."""
        for form in self.root.forms:
            if form.head == head:
                return form
        raise KeyError(head)

    def spelling(self, examples: Iterable[SExpression]) -> Spelling:
        """The style of these names. If none has a separator, the text's other names show which it prefers."""
        names = [self.source(example) for example in examples]
        joined = "".join(names)
        if "-" not in joined and "_" not in joined:
            joined = "".join(self._names_in_sections())
        separator = "-" if joined.count("-") > joined.count("_") else "_"
        is_upper = bool(names) and all(name.isupper() for name in names)
        return Spelling(separator, is_upper)

    def _names_in_sections(self) -> list[str]:
        """Every word that starts with a letter, but for the domain's or the problem's own name."""
        names = []
        for section in self.root.forms[1:]:
            for form in section.walk():
                for word in form.words:
                    if word.text[0].isalpha():
                        names.append(word.text)
        return names
