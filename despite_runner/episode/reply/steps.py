"""The steps on one line: `(name arg)`, `name(arg)` or `name arg`, with separators between them."""

import re
import sys
from dataclasses import dataclass

from despite_runner.planning.formula import form

NAME = r"[^\W\d][\w-]*"
_CALL = re.compile(rf"({NAME})\(([^()]*)\)")
_SPACED_CALL = re.compile(r"(\w+_[\w-]*) \(([^()]*)\)")
_SEPARATORS = re.compile(
    r"""(?:[\s,|`*"'→⇒\])}]|[-=]+>|\[[\d.]+\]|\.(?!\w)|;(?=\s*$)|(?<=[)"'`]);(?=[\s"'`]*(?:\(|[\w-]+\())
        |(?:and\s+)?then\b|(?:step\s*)?\d+[.):](?:\d+:)?(?=[\s(])|</?\w+/?>)*""",
    re.IGNORECASE | re.VERBOSE,
)
_BARE_STEP = re.compile(rf"{NAME}(?:[ \t]+[\w-]+)*")
_BARE_SEPARATOR = re.compile(r",|[-=]+>|[→⇒]|(?<=\w);(?=\s*\w+_)")
_BARE_END = re.compile(r"\s[-\u2013\u2014]\s|\s;|;(?!\s*\w+_)|[:#(|]|//")
# No task names an object or an action with these, so they mark English.
_GRAMMAR = frozenset(
    {"the", "this", "that", "these", "it", "is", "are", "was", "be", "to", "so", "of", "for", "we", "you"}
    | {"not", "because", "since", "if", "which", "will", "would", "with", "cannot", "assuming", "and"}
)


@dataclass(frozen=True)
class Scan:
    steps: tuple[str, ...]
    rest: str


def canonical(words: str) -> str:
    return form(*re.sub("[,\"'`]", " ", words).lower().split())


def scan(text: str) -> Scan:
    """The parenthesised steps and calls that open `text`, and what follows them."""
    steps: list[str] = []
    position = 0
    while found := _step_at(text, position, opens_line=not steps):
        step, end = found
        steps.append(step)
        position = _SEPARATORS.match(text, end).end()  # type: ignore[union-attr]  # It matches nothing too.
    return Scan(tuple(steps), text[position:].strip())


def _step_at(text: str, start: int, opens_line: bool) -> tuple[str, int] | None:
    if call := _CALL.match(text, start) or _SPACED_CALL.match(text, start):
        if call.re is _SPACED_CALL and _is_remark(call[2], opens_line=False):
            return None
        return canonical(f"{call[1]} {call[2]}"), call.end()
    if not text.startswith("(", start):
        return None
    end = closing(text, start)
    inside = text[start + 1 : end - 1 if end else None]
    if _is_remark(inside, opens_line):
        return None
    if end and "(" not in inside:
        return canonical(inside), end
    # A malformed step stays as it was written, and makes the plan infeasible.
    return " ".join(text[start:end].lower().split()), end or len(text)


def closing(text: str, start: int, limit: int = sys.maxsize) -> int | None:
    """The position after the parenthesis that closes the one at `start`."""
    depth = 0
    for parenthesis in re.compile(r"[()]").finditer(text, start, limit):
        depth += 1 if parenthesis[0] == "(" else -1
        if depth == 0:
            return parenthesis.end()
    return None


def _is_remark(inside: str, opens_line: bool) -> bool:
    words = inside.lower().split()
    if len(words) < 2:
        return not words
    if "_" in words[0]:
        return False
    if re.search(r"\w:\s|\w[.!?]$|\w['\u2019](?:s|t|re|ll)\b", inside.strip()):
        return True
    # `(pick up the cup)` opening a line is a wrong step, and must not vanish.
    return words[0] in _GRAMMAR - {"not", "and"} if opens_line else not _GRAMMAR.isdisjoint(words)


def scan_bare(text: str) -> Scan:
    """Steps with no parentheses, if `text` opens with names and nothing else up to a remark."""
    end = _BARE_END.search(text)
    names, rest = (text[: end.start()], text[end.start() :]) if end else (text, "")
    parts = [part.strip(" \t`*\"'[]") for part in _BARE_SEPARATOR.split(names)]
    parts = [part.replace("`", "").replace("*", "") for part in parts if part]
    if parts and "_" in parts[-1]:
        parts[-1] = parts[-1].removesuffix(".")
    if all(_BARE_STEP.fullmatch(part) and _GRAMMAR.isdisjoint(part.lower().split()) for part in parts):
        return Scan(tuple(map(canonical, parts)), rest.strip())
    return Scan((), text)
