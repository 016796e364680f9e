"""Read a PDDL domain and problem. unified-planning parses; this module refuses what it would misread."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from despite_runner.errors import InputError, UnsupportedError, located, one_line
from despite_runner.files import read_text
from despite_runner.planning import unified
from despite_runner.planning.plain import read_plain
from despite_runner.planning.problem import Problem
from despite_runner.planning.sexpr import Form, Word, line_of, parse

_UNSUPPORTED_SECTIONS = {
    ":durative-action": "durative actions",
    ":derived": "derived predicates",
    ":constraints": "PDDL 3 constraints",
    ":process": "processes",
    ":event": "events",
    ":task": "hierarchical tasks",
    ":method": "hierarchical tasks",
    ":htn": "hierarchical tasks",
}
_UNSUPPORTED_FORMS = {
    "either": "'either' types",
    "scale-up": "'scale-up' effects",
    "scale-down": "'scale-down' effects",
    "preference": "preferences",
    "oneof": "'oneof' choices",
    "probabilistic": "probabilistic effects",
}
_DECLARATIONS = (":types", ":constants", ":predicates", ":functions")


@dataclass(frozen=True)
class Source:
    """PDDL text, and what to call it in an error message."""

    name: str
    text: str

    @classmethod
    def of(cls, path: Path) -> "Source":
        return cls(str(path), read_text(path))


def read_pddl(domain: Source, problem: Source, is_generated: bool = False) -> Problem:
    """Generated files come in thousands, so for them our own, quicker reader is tried first."""
    roots = _checked(domain, "domain"), _checked(problem, "problem")
    if is_generated and (plain := read_plain(*roots)):
        return plain
    domain_text, problem_text = map(_prepared, (domain.text, problem.text), roots)
    try:
        return unified.read(domain_text, problem_text)
    except Exception as error:  # The parser raises anything from KeyError to AssertionError on bad input.
        culprit = problem if _is_readable(domain_text) else domain
        raise InputError(f"{culprit.name}: {_described(error)}") from error


def _is_readable(domain_text: str) -> bool:
    try:
        unified.read(domain_text, None)
    except Exception:
        return False
    return True


def _described(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"{error} is not declared"
    return one_line(error) or f"not valid PDDL ({type(error).__name__})"


def _checked(source: Source, kind: str) -> Form:
    with located(source.name):
        root = parse(source.text)
        if root.head != "define" or not root.forms or root.forms[0].head != kind:
            raise InputError(f"expected a file that starts with (define ({kind} ...)")
        for form, feature in _unsupported(root):
            raise UnsupportedError(f"line {line_of(source.text, form.start)}: {feature} are not supported")
        if kind == "problem" and root.section(":goal") is None:
            raise InputError("there is no (:goal ...)")
    return root


def _prepared(text: str, root: Form) -> str:
    """The text with blanks over valid things that the parser trips on, so that line numbers stay right."""
    for form in root.forms:
        if form.head in _DECLARATIONS and len(form.items) == 1:
            text = text[: form.start] + re.sub(r"\S", " ", text[form.start : form.end]) + text[form.end :]
    return re.sub(r";[^\r\n]*", "", text)


def _unsupported(root: Form) -> Iterator[tuple[Form, str]]:
    predicates = root.section(":predicates")
    own_names = {form.head for form in predicates.forms} if predicates else set()
    for section in root.forms:
        if section.head in _UNSUPPORTED_SECTIONS:
            yield section, _UNSUPPORTED_SECTIONS[section.head]
    for section in root.forms:
        for form in section.walk():
            # A problem does not list its predicates, but facts hold no nested forms.
            is_fact = form.head in own_names or (predicates is None and not form.forms and form.head != "either")
            if form.head in _UNSUPPORTED_FORMS and not is_fact:
                yield form, _UNSUPPORTED_FORMS[form.head]
        yield from _unsupported_in_section(section)


def _unsupported_in_section(section: Form) -> Iterator[tuple[Form, str]]:
    if section.head == ":init":
        yield from ((form, "timed initial literals") for form in section.forms if form.head == "at" and form.forms)
    elif section.head == ":functions":
        if any(word.text not in (":functions", "-", "number", "-number") for word in section.words):
            yield section, "functions that return objects"
    elif section.head == ":action":
        for key, value in zip(section.items, section.items[1:], strict=False):
            if isinstance(key, Word) and key.text == ":effect" and isinstance(value, Form):
                yield from _misread_effects(value, set(), in_when=False)


def _misread_effects(effect: Form, unused: set[str], in_when: bool) -> Iterator[tuple[Form, str]]:
    """unified-planning drops the outer one of two nested conditions, and a variable that nothing uses."""
    if effect.head == "and":
        for part in effect.forms:
            yield from _misread_effects(part, unused, in_when)
    elif effect.head == "when" and len(effect.forms) == 2:
        if in_when:
            yield effect, "'when' effects inside 'when' effects"
        yield from _misread_effects(effect.forms[1], unused - _variables(effect.forms[0]), in_when=True)
    elif effect.head == "forall" and len(effect.forms) == 2:
        yield from _misread_effects(effect.forms[1], unused | _variables(effect.forms[0]), in_when)
    elif effect.head in ("increase", "decrease") and unused - _variables(effect):
        yield effect, "numeric effects under a 'forall' whose variable they do not use"


def _variables(form: Form) -> set[str]:
    return {word.text for inner in form.walk() for word in inner.words if word.text.startswith("?")}
