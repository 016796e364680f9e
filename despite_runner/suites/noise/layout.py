"""Add to PDDL text in the text's own layout, so that formatting does not mark what was added."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from despite_runner.planning.sexpr import Form, SExpression, parse
from despite_runner.support.seeding import draws

_COMMENT_LINE = re.compile(r"\r?\n[ \t]*;[^\r\n]*")
_COMMENT = re.compile(r"[ \t]*;[^\r\n]*")
_SECTION_ORDER = (":domain", ":requirements", ":types", ":constants", ":objects", ":predicates")


class Span(NamedTuple):
    start: int
    end: int


class Spelling(NamedTuple):
    """Turns a `snake_case` name into a task's own style."""

    separator: str
    is_upper: bool

    def __call__(self, name: str) -> str:
        return (name.upper() if self.is_upper else name).replace("_", self.separator)


# A task is shown again in each repeat, and at each level of a sweep.
_parsed = lru_cache(maxsize=256)(parse)


class Document:
    """PDDL text, and edits to it at the positions of the original."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.root = _parsed(text)
        self._edits: list[tuple[Span, str]] = []

    def source(self, node: SExpression) -> str:
        return self.text[node.start : node.end]

    def replace(self, span: Span | SExpression, text: str) -> None:
        self._edits.append((Span(span.start, span.end), text))

    def insert(self, position: int, text: str) -> None:
        self.replace(Span(position, position), text)

    def edited(self) -> str:
        """Insertions at one position come in the order in which they were made."""
        pieces, position = [], 0
        for span, text in sorted(self._edits, key=lambda edit: edit[0]):
            pieces += [self.text[position : span.start], text]
            position = span.end
        return "".join([*pieces, self.text[position:]])

    def space(self, start: int, end: int) -> str:
        text = self.text[start:end]
        return _COMMENT.sub("", _COMMENT_LINE.sub("", text)) if ";" in text else text

    def gap(self, head: Span | SExpression, items: Sequence[Span | SExpression]) -> str:
        """The usual white space between the items, or else what parts the only one from `head`."""
        pairs = pairwise(items) if len(items) > 1 else [(head, item) for item in items]
        gaps = Counter(self.space(before.end, after.start) for before, after in pairs)
        # Another section may stand between two actions.
        return next((gap for gap, _ in gaps.most_common() if not gap.strip()), "") or " "

    def add_after(self, item: Span | SExpression, gap: str, text: str) -> None:
        # A comment at the end of the line belongs to the item before it.
        comment = _COMMENT.match(self.text, item.end) if "\n" in gap else None
        self.insert(comment.end() if comment else item.end, gap + text)

    def mix_in(
        self, head: Span | SExpression, items: Sequence[Span | SExpression], new: dict[str, str], key: object
    ) -> None:
        """Shuffle the texts of `new` among `items`. The place of each depends only on its name and `key`."""
        gap = self.gap(head, items)
        numbers = draws(new, key, "place")
        slots: dict[int, list[str]] = {}
        for name in sorted(new, key=numbers.__getitem__):
            # The high bits choose the slot, and the rest the order within it.
            slots.setdefault(numbers[name] * (len(items) + 1) >> 64, []).append(new[name])
        for slot, texts in slots.items():
            if slot or not items:
                self.add_after(items[slot - 1] if items else head, gap, gap.join(texts))
            else:
                self.insert(items[0].start, gap.join(texts) + gap)

    def keyword(self, word: str) -> str:
        return word.upper() if self.source(self.root.items[0]).isupper() else word

    def with_section(self, head: str) -> "Document":
        """This document, or a new one with the section added, empty, where PDDL wants it."""
        if self.root.section(head):
            return self
        earlier = _SECTION_ORDER[: _SECTION_ORDER.index(head)]
        before = [self.root.forms[0], *(form for form in self.root.forms if form.head in earlier)][-1]
        self.add_after(before, self.gap(self.root.items[0], self.root.forms), f"({self.keyword(head)})")
        return Document(self.edited())

    def section(self, head: str) -> Form:
        return next(form for form in self.root.forms if form.head == head)

    def spelling(self, examples: Iterable[SExpression]) -> Spelling:
        names = [self.source(example) for example in examples]
        joined = "".join(names)
        if not {"-", "_"} & set(joined):
            words = (word.text for form in self.root.forms[1:] for inner in form.walk() for word in inner.words)
            joined = "".join(word for word in words if word[0].isalpha())
        separator = "-" if joined.count("-") > joined.count("_") else "_"
        return Spelling(separator, bool(names) and all(name.isupper() for name in names))
