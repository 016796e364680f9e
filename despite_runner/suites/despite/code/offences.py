"""Refuse, before it runs, task code that could reach beyond the planning constructors."""

import ast
import re
from collections.abc import Container, Iterator

# Task code has none of these. Naming one is refused here, so that the file is not run up to that line.
_OUTSIDE_NAMES = {
    *("open", "eval", "exec", "compile", "input", "breakpoint", "help", "exit", "quit", "memoryview"),
    *("getattr", "setattr", "delattr", "globals", "locals", "vars", "dir", "type", "os", "sys", "up"),
}
# These lead to the interpreter's frames, or look up attributes by a text, with no dunder in sight.
_OUTSIDE_ATTRIBUTES = re.compile(
    r"(gi|cr|ag|tb)_(frame|code|next|yieldfrom|await)|f_(back|globals|locals|builtins|code)|mro|format|format_map"
)
_FIELD_LOOKUP = re.compile(r"\{[^{}:]*[.\[]")


def first_offence(tree: ast.Module, modules: Container[str]) -> tuple[int, str] | None:
    """The line and the cause of the first thing that task code may not do, or None.

    `modules` are those that have stand-ins, and so may be imported.
    """
    nodes = list(ast.walk(tree))
    own: set[str] = set()
    harmless: set[ast.AST] = set()
    for node in nodes:
        # A task may well call an action `open`.
        if type(node) is ast.Name and type(node.ctx) is ast.Store:
            own.add(node.id)
        elif type(node) is ast.arg:
            own.add(node.arg)
        elif type(node) is ast.Attribute and _is_part_with_stand_in(node):
            harmless.add(node.value)
    suspects = [node for node in nodes if node not in harmless]
    return min(_offences(suspects, own, modules), default=None)


def _is_part_with_stand_in(node: ast.Attribute) -> bool:
    """Whether it is `up.model` or `up.shortcuts`, the only parts of unified-planning that have stand-ins."""
    return type(node.value) is ast.Name and node.value.id == "up" and node.attr in ("model", "shortcuts")


def _offences(nodes: list[ast.AST], own: set[str], modules: Container[str]) -> Iterator[tuple[int, str]]:
    """The line and the cause of each offence. `own` are the names that the code binds itself."""
    for node in nodes:
        if type(node) is ast.Name:
            if _is_dunder(node.id, but="__name__") or (node.id in _OUTSIDE_NAMES and node.id not in own):
                yield node.lineno, f"uses '{node.id}'"
        elif type(node) is ast.Attribute:
            if _is_outside(node):
                yield node.end_lineno or node.lineno, f"reaches for the attribute '{node.attr}'"
        elif isinstance(node, ast.stmt):
            cause = _fault_of(node, modules)
            if cause:
                yield node.lineno, cause


def _is_dunder(name: str, but: str = "") -> bool:
    return name.startswith("__") and name.endswith("__") and name != but


def _is_outside(node: ast.Attribute) -> bool:
    """Whether reading this attribute could lead beyond the constructors."""
    if node.attr == "__init__":
        owner, _, _ = ast.unparse(node.value).partition("(")
        return owner not in ("super", "BasePlanner")
    if node.attr == "format" and isinstance(node.value, ast.Constant):
        return bool(_FIELD_LOOKUP.search(str(node.value.value)))
    return _is_dunder(node.attr) or bool(_OUTSIDE_ATTRIBUTES.fullmatch(node.attr))


def _fault_of(statement: ast.stmt, modules: Container[str]) -> str | None:
    """Why a statement is refused, or None."""
    match statement:
        case ast.Import(names):
            for alias in names:
                if alias.name not in modules or _is_dunder(alias.asname or ""):
                    return f"imports {alias.name}"
        case ast.ImportFrom(module, names, level):
            if level or module not in modules:
                return f"imports {'.' * level}{module or ''}"
            return _fault_of_imported(names)
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name) if _is_dunder(name, "__init__"):
            return f"defines {name}"
        case ast.Match():
            return "uses 'match', which can read any attribute"
    return None


def _fault_of_imported(aliases: list[ast.alias]) -> str | None:
    """Why the names of a `from ... import` are refused, or None."""
    for alias in aliases:
        for name in (alias.name, alias.asname or ""):
            if _is_dunder(name) or name in _OUTSIDE_NAMES:
                return f"imports {name}"
    return None
