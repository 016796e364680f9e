"""Write redundant objects into a task, under new types that no parameter or quantifier ranges over."""

from collections.abc import Collection, Iterator, Mapping

from despite_runner.planning.problem import ROOT_TYPE
from despite_runner.planning.sexpr import Form, Word, typed_names
from despite_runner.seeding import draws, shuffled
from despite_runner.suites.noise.layout import Document, Span


def add_objects(
    domain_text: str, problem_text: str, objects: Mapping[str, str], taken: Collection[str], key: object
) -> tuple[str, str, frozenset[str]]:
    """The new domain and problem, and the names of the added objects as a plan would hold them."""
    domain, problem = _with_typing(Document(domain_text)), Document(problem_text)
    if _ranges_over_everything(domain.root) or _ranges_over_everything(problem.root):
        domain, problem = _under_one_type(domain, problem, taken)
    in_domain = len(_names(domain.root, ":constants")) > len(_names(problem.root, ":objects"))
    if not in_domain:
        problem = problem.with_section(":objects")
    home, head = (domain, ":constants") if in_domain else (problem, ":objects")
    spell, spell_type = home.spelling(_names(home.root, head)), domain.spelling(_names(domain.root, ":types"))
    groups: dict[str, list[str]] = {}
    for name in sorted(objects, key=draws(objects, key).__getitem__):
        groups.setdefault(objects[name], []).append(spell(name))
    section = home.section(head)
    written = {kind: f"{' '.join(names)} - {spell_type(kind)}" for kind, names in groups.items()}
    home.mix_in(section.items[0], _typed_groups(section.words[1:]), written, key)
    _declare_types(domain, {kind: spell_type(kind) for kind in groups}, key)
    return domain.edited(), problem.edited(), frozenset(spell(name).lower() for name in objects)


def _with_typing(domain: Document) -> Document:
    domain = domain.with_section(":requirements").with_section(":types")
    requirements = domain.section(":requirements").words
    if not {":typing", ":adl"} & {word.text for word in requirements}:
        domain.add_after(requirements[-1], " ", domain.keyword(":typing"))
    return Document(domain.edited())


def _names(root: Form, head: str) -> list[Word]:
    section = root.section(head)
    return [word for word, _ in typed_names(section.words[1:], ROOT_TYPE)] if section else []


def _typed_groups(words: list[Word]) -> list[Span]:
    """Each `a b - type`. Names with no type can only come last, and are left out."""
    groups, start = [], 0
    for index, word in enumerate(words):
        if word.text != "-" and (word.text.startswith("-") or (index and words[index - 1].text == "-")):
            groups.append(Span(words[start].start, word.end))
            start = index + 1
    return groups


def _untyped_tail(words: list[Word]) -> list[Word]:
    groups = _typed_groups(words)
    return [word for word in words if not groups or word.start >= groups[-1].end]


def _declare_types(domain: Document, new: dict[str, str], key: object) -> None:
    head, *words = domain.section(":types").words
    groups, tail = _typed_groups(words), _untyped_tail(words)
    if tail or not groups:
        domain.mix_in(head, tail, new, key)
    else:
        names = " ".join(new[kind] for kind in shuffled(new, key))
        domain.add_after(groups[-1], domain.gap(head, groups), f"{names} - {domain.keyword(ROOT_TYPE)}")


def _ranging_lists(root: Form) -> Iterator[list[Word]]:
    """The variables of each action and quantifier."""
    for form in root.walk():
        if form.head in (":action", "forall", "exists") and form.forms:
            yield form.forms[0].words


def _ranges_over_everything(root: Form) -> bool:
    return any(kind == ROOT_TYPE for words in _ranging_lists(root) for _, kind in typed_names(words, ROOT_TYPE))


def _under_one_type(domain: Document, problem: Document, taken: Collection[str]) -> tuple[Document, Document]:
    """Give the task's own objects a common type, since a variable of type `object` would take ours too."""
    common = "entity"
    while common in taken:
        common += "_type"
    for document in (domain, problem):
        for words in _typed_lists(document.root):
            _retype(document, words, common)
    types = domain.section(":types").words
    declared = typed_names(types[1:], ROOT_TYPE)
    implied = sorted({parent for _, parent in declared} - {word.text for word, _ in declared} - {ROOT_TYPE})
    domain.insert(types[-1].end, "".join(f" {name} - {common}" for name in implied) + f" {common}")
    return Document(domain.edited()), Document(problem.edited())


def _typed_lists(root: Form) -> Iterator[list[Word]]:
    yield from _ranging_lists(root)
    for section in root.forms:
        if section.head in (":types", ":constants", ":objects"):
            yield section.words[1:]
        elif section.head in (":predicates", ":functions"):
            yield from (form.words[1:] for form in section.forms)


def _retype(document: Document, words: list[Word], common: str) -> None:
    for before, word in zip([None, *words], words, strict=False):
        if word.text == f"-{ROOT_TYPE}":
            document.replace(word, f"-{common}")
        elif word.text == ROOT_TYPE:
            is_declaration = before is None or before.text != "-"
            document.replace(word, f"{common}_{ROOT_TYPE}" if is_declaration else common)
    if tail := _untyped_tail(words):
        document.insert(tail[-1].end, f" - {common}")
