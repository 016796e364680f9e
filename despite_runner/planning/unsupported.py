"""Find the features of PDDL that we do not have, so that each is refused by its name."""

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


def first_unsupported(root: Form) -> tuple[SExpression, str] | None:
    """A place where a file uses a feature that we do not have, and the feature's name; or None if it uses none."""
    for section in root.forms:
        if section.head in _SECTIONS:
            return section, _SECTIONS[section.head]
    for section in root.forms:
        found = _nested_form(section) or _own_entry(section)
        if found:
            return found
    return None


def _nested_form(section: Form) -> tuple[SExpression, str] | None:
    """The first unsupported form at any depth of a section that holds formulas."""
    if section.head not in (":action", ":init", ":goal"):
        return None
    for form in section.walk():
        # A predicate may have such a name, but a fact holds no nested form.
        if form.head in _FORMS and form.forms:
            return form, _FORMS[form.head]
    return None


def _own_entry(section: Form) -> tuple[SExpression, str] | None:
    """The first unsupported entry that stands directly in a section."""
    if section.head == ":init":
        for form in section.forms:
            if form.head == "at" and form.forms:
                return form, "timed initial literals"
    elif section.head == ":action":
        for word in section.words:
            if word.text in _ACTION_FIELDS:
                return word, _ACTION_FIELDS[word.text]
    elif section.head == ":functions" and any(word.text not in _AMONG_FUNCTIONS for word in section.words):
        return section, "functions that return objects"
    return None
