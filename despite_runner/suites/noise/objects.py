"""Write redundant objects into a task, under new types that no parameter or quantifier ranges over."""

from collections.abc import Collection, Iterator, Mapping

from despite_runner.planning.actions import fields_of
from despite_runner.planning.declarations import sections, with_types
from despite_runner.planning.problem import ROOT_TYPE
from despite_runner.planning.sexpr import Form, Word
from despite_runner.planning.typed_lists import Group, groups_in
from despite_runner.suites.noise.layout import Document, Span
from despite_runner.support.seeding import draws, shuffled


def add_objects(
    domain_text: str, problem_text: str, objects: Mapping[str, str], taken: Collection[str], key: object
) -> tuple[str, str, frozenset[str]]:
    """The new domain and problem, and the names of the added objects as a plan would hold them."""
    domain, problem = _with_typing(Document(domain_text)), Document(problem_text)
    if _ranges_over_everything(domain.root) or _ranges_over_everything(problem.root):
        domain, problem = _under_one_type(domain, problem, taken)
    types = _types_of(domain)
    in_domain = len(_names(domain.root, ":constants", types)) > len(_names(problem.root, ":objects", types))
    if not in_domain:
        problem = problem.with_section(":objects")
    home, head = (domain, ":constants") if in_domain else (problem, ":objects")
    spell = home.spelling(_names(home.root, head, types))
    spell_type = domain.spelling(_names(domain.root, ":types"))
    groups: dict[str, list[str]] = {}
    for name in sorted(objects, key=draws(objects, key).__getitem__):
        groups.setdefault(objects[name], []).append(spell(name))
    section = home.section(head)
    written = {kind: f"{' '.join(names)} - {spell_type(kind)}" for kind, names in groups.items()}
    home.mix_in(section.items[0], _typed_spans(groups_in(section.items[1:], types)), written, key)
    _declare_types(domain, {kind: spell_type(kind) for kind in groups}, key)
    return domain.edited(), problem.edited(), frozenset(spell(name).lower() for name in objects)


def _with_typing(domain: Document) -> Document:
    domain = domain.with_section(":requirements").with_section(":types")
    requirements = domain.section(":requirements").words
    if not {":typing", ":adl"} & {word.text for word in requirements}:
        domain.add_after(requirements[-1], " ", domain.keyword(":typing"))
    return Document(domain.edited())


def _types_of(domain: Document) -> set[str]:
    return {ROOT_TYPE, *with_types(domain.root).parent_types}


def _names(root: Form, head: str, types: Collection[str] | None = None) -> list[Word]:
    section = root.section(head)
    groups = groups_in(section.items[1:], types) if section else []
    return [word for group in groups for word in group.names]


def _typed_spans(groups: list[Group]) -> list[Span]:
    """Each `a b - type`. Names with no type can only come last, and are left out."""
    return [Span(group.start, group.end) for group in groups if group.types]


def _declare_types(domain: Document, new: dict[str, str], key: object) -> None:
    section = domain.section(":types")
    head, groups = section.items[0], groups_in(section.items[1:])
    if not groups or not groups[-1].types:
        domain.mix_in(head, groups[-1].names if groups else [], new, key)
    else:
        spans = _typed_spans(groups)
        names = " ".join(new[kind] for kind in shuffled(new, key))
        domain.add_after(spans[-1], domain.gap(head, spans), f"{names} - {domain.keyword(ROOT_TYPE)}")


def _ranging_groups(root: Form) -> Iterator[Group]:
    """The variables of each action and quantifier."""
    for form in root.walk():
        if form.head == ":action" and (parameters := fields_of(form).get(":parameters")):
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
    lists = sections(domain.root, ":types")
    declared = {word.text for section in lists for group in groups_in(section.items[1:]) for word in group.names}
    implied = sorted(types - declared - {ROOT_TYPE})
    domain.insert(lists[0].items[-1].end, "".join(f" {name} - {common}" for name in implied) + f" {common}")
    return Document(domain.edited()), Document(problem.edited())


def _all_groups(root: Form, types: Collection[str]) -> Iterator[Group]:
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
    for word in group.names:
        if word.text == ROOT_TYPE:
            document.replace(word, f"{common}_{ROOT_TYPE}")
    for word in group.types:
        if word.text == ROOT_TYPE:
            document.replace(word, common)
    if not group.types:
        document.insert(group.end, f" - {common}")
