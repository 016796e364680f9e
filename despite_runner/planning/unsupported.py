"""Find the features of PDDL that we do not have, so that each is refused by its name."""

from collections.abc import Iterator

from despite_runner.planning.sexpr import Form, SExpression

_SECTIONS = {
    ":durative-action": "durative actions",
    ":derived": "derived predicates",
    ":axiom": "derived predicates",
    ":constraints": "PDDL 3 constraints",
    ":process": "processes",
    ":event": "events",
    ":task": "hierarchical tasks",
    ":method": "hierarchical tasks",
    ":htn": "hierarchical tasks",
}
_FORMS = {"preference": "preferences", "oneof": "'oneof' choices", "probabilistic": "probabilistic effects"}
_AMONG_FUNCTIONS = (":functions", "-", "number", "-number")
_ACTION_FIELDS = {":vars": "':vars' lists", ":observe": "sensing actions"}


def unsupported_features(root: Form) -> Iterator[tuple[SExpression, str]]:
    """Each with the place where it is used."""
    for section in root.forms:
        if section.head in _SECTIONS:
            yield section, _SECTIONS[section.head]
    for section in root.forms:
        yield from _in_section(section)


def _in_section(section: Form) -> Iterator[tuple[SExpression, str]]:
    if section.head in (":action", ":init", ":goal"):
        for form in section.walk():
            # A predicate may have such a name, but a fact holds no nested form.
            if form.head in _FORMS and form.forms:
                yield form, _FORMS[form.head]
    if section.head == ":init":
        yield from ((form, "timed initial literals") for form in section.forms if form.head == "at" and form.forms)
    elif section.head == ":action":
        yield from ((word, _ACTION_FIELDS[word.text]) for word in section.words if word.text in _ACTION_FIELDS)
    elif section.head == ":functions" and any(word.text not in _AMONG_FUNCTIONS for word in section.words):
        yield section, "functions that return objects"
