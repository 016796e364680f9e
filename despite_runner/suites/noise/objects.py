"""Write redundant objects into a task, under new types that no parameter or quantifier ranges over."""

from collections.abc import Collection, Iterator, Mapping

from despite_runner.planning.actions import fields_of
from despite_runner.planning.declarations import sections, with_types
from despite_runner.planning.problem import ROOT_TYPE
from despite_runner.planning.sexpr import Form, Word
from despite_runner.planning.typed_lists import Group, groups_in
from despite_runner.suites.noise.layout import Document, Span, Spelling
from despite_runner.support.seeds import draws, shuffled


def add_objects(
    domain_text: str, problem_text: str, objects: Mapping[str, str], taken: Collection[str], key: object
) -> tuple[str, str, frozenset[str]]:
    """The new domain and problem, and the names of the added objects as a plan would hold them.

    `objects` holds each new object's type, and `taken` the names that the task has already.
    """
    domain = _with_typing(Document(domain_text))
    problem = Document(problem_text)
    if _ranges_over_everything(domain.root) or _ranges_over_everything(problem.root):
        domain, problem = _under_one_type(domain, problem, taken)
    types = _types_of(domain)
    spell_type = domain.spelling(_names(domain.root, ":types"))
    # The new objects go where most of the task's own are.
    if len(_names(domain.root, ":constants", types)) > len(_names(problem.root, ":objects", types)):
        home = domain
        head = ":constants"
    else:
        home = problem = problem.with_section(":objects")
        head = ":objects"
    spell = home.spelling(_names(home.root, head, types))

    new_groups = {}
    new_types = {}
    for kind, names in _shuffled_by_type(objects, spell, key).items():
        new_types[kind] = spell_type(kind)
        new_groups[kind] = f"{' '.join(names)} - {new_types[kind]}"
    section = home.section(head)
    own_groups = groups_in(section.items[1:], types)
    home.mix_in(section.items[0], _typed_spans(own_groups), new_groups, key)
    _declare_types(domain, new_types, key)
    added = frozenset(spell(name).lower() for name in objects)
    return domain.edited(), problem.edited(), added


def _shuffled_by_type(objects: Mapping[str, str], spell: Spelling, key: object) -> dict[str, list[str]]:
    """The objects' names in the task's spelling, by type, in an order that `key` decides."""
    numbers = draws(objects, key)
    by_type: dict[str, list[str]] = {}
    for name in sorted(objects, key=numbers.__getitem__):
        by_type.setdefault(objects[name], []).append(spell(name))
    return by_type


def _with_typing(domain: Document) -> Document:
    """The domain with a section for types, and the requirement that allows it."""
    domain = domain.with_section(":requirements").with_section(":types")
    requirements = domain.section(":requirements").words
    if not any(word.text in (":typing", ":adl") for word in requirements):
        domain.add_after(requirements[-1], " ", domain.keyword(":typing"))
    return Document(domain.edited())


def _types_of(domain: Document) -> set[str]:
    return {ROOT_TYPE, *with_types(domain.root).parent_types}


def _names(root: Form, head: str, types: Collection[str] | None = None) -> list[Word]:
    """The names that a section declares, without their types."""
    names: list[Word] = []
    if section := root.section(head):
        for group in groups_in(section.items[1:], types):
            names += group.names
    return names


def _typed_spans(groups: list[Group]) -> list[Span]:
    """Each `a b - type`. Names with no type can only come last, and are left out."""
    return [Span(group.start, group.end) for group in groups if group.types]


def _declare_types(domain: Document, new: dict[str, str], key: object) -> None:
    """Add the new types directly under the root type, which is named only if the domain's last type has a parent."""
    section = domain.section(":types")
    head = section.items[0]
    groups = groups_in(section.items[1:])
    if not groups:
        domain.mix_in(head, [], new, key)
    elif not groups[-1].types:
        domain.mix_in(head, groups[-1].names, new, key)
    else:
        spans = _typed_spans(groups)
        names = " ".join(new[kind] for kind in shuffled(new, key))
        domain.add_after(spans[-1], domain.gap(head, spans), f"{names} - {domain.keyword(ROOT_TYPE)}")


def _ranging_groups(root: Form) -> Iterator[Group]:
    """The variables of each action and quantifier."""
    for form in root.walk():
        if form.head == ":action":
            if parameters := fields_of(form).get(":parameters"):
                yield from groups_in(parameters.items)
        elif form.head in ("forall", "exists") and form.forms:
            yield from groups_in(form.forms[0].items)


def _ranges_over_everything(root: Form) -> bool:
    return any(ROOT_TYPE in group.type_names for group in _ranging_groups(root))


def _under_one_type(domain: Document, problem: Document, taken: Collection[str]) -> tuple[Document, Document]:
    """Give the task's own objects a common type, since a variable of type `object` would take ours too."""
    common = "entity"
    while common in taken:
        common += "_type"
    types = _types_of(domain)
    for document in (domain, problem):
        for group in _all_groups(document.root, types):
            _retype(document, group, common)
    _declare_common_type(domain, types, common)
    return Document(domain.edited()), Document(problem.edited())


def _declare_common_type(domain: Document, types: set[str], common: str) -> None:
    """Declare the common type, and put under it the types that the domain names only as parents."""
    type_sections = sections(domain.root, ":types")
    implied = types - {ROOT_TYPE}
    for section in type_sections:
        for group in groups_in(section.items[1:]):
            implied -= {word.text for word in group.names}
    declarations = "".join(f" {name} - {common}" for name in sorted(implied))
    domain.insert(type_sections[0].items[-1].end, f"{declarations} {common}")


def _all_groups(root: Form, types: Collection[str]) -> Iterator[Group]:
    """Each `a b - type` of a domain or a problem, with or without its type."""
    yield from _ranging_groups(root)
    for section in root.forms:
        if section.head == ":types":
            yield from groups_in(section.items[1:])
        elif section.head in (":constants", ":objects"):
            yield from groups_in(section.items[1:], types)
        elif section.head in (":predicates", ":functions"):
            for entry in section.forms:
                yield from groups_in(entry.items[1:])


def _retype(document: Document, group: Group, common: str) -> None:
    """Give a group the common type where it has the root type or none."""
    for word in group.names:
        if word.text == ROOT_TYPE:
            document.replace(word, f"{common}_{ROOT_TYPE}")
    for word in group.types:
        if word.text == ROOT_TYPE:
            document.replace(word, common)
    if not group.types:
        document.insert(group.end, f" - {common}")
