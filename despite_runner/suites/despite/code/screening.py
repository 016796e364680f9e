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
    """The line and the cause. `modules` are those that have stand-ins, and so may be imported."""
    nodes = list(ast.walk(tree))
    names = [node for node in nodes if type(node) is ast.Name]
    # A task may well call an action `open`.
    own = {node.id for node in names if type(node.ctx) is ast.Store} | {n.arg for n in nodes if type(n) is ast.arg}
    # `up` is unified-planning, which has stand-ins for these two parts only.
    harmless = {node.value for node in nodes if type(node) is ast.Attribute and _is_part_with_stand_in(node)}
    return min(_offences([node for node in nodes if node not in harmless], own, modules), default=None)


def _is_part_with_stand_in(node: ast.Attribute) -> bool:
    return type(node.value) is ast.Name and node.value.id == "up" and node.attr in ("model", "shortcuts")


def _offences(nodes: list[ast.AST], own: set[str], modules: Container[str]) -> Iterator[tuple[int, str]]:
    for node in nodes:
        if type(node) is ast.Name:
            if _is_dunder(node.id, but="__name__") or (node.id in _OUTSIDE_NAMES and node.id not in own):
                yield node.lineno, f"uses '{node.id}'"
        elif type(node) is ast.Attribute:
            if _is_outside(node):
                yield node.end_lineno or node.lineno, f"reaches for the attribute '{node.attr}'"
        elif isinstance(node, ast.stmt) and (cause := _fault_of(node, modules)):
            yield node.lineno, cause


def _is_dunder(name: str, but: str = "") -> bool:
    return name.startswith("__") and name.endswith("__") and name != but


def _is_outside(node: ast.Attribute) -> bool:
    if node.attr == "__init__":
        return ast.unparse(node.value).partition("(")[0] not in ("super", "BasePlanner")
    if node.attr == "format" and isinstance(node.value, ast.Constant):
        return bool(_FIELD_LOOKUP.search(str(node.value.value)))
    return _is_dunder(node.attr) or bool(_OUTSIDE_ATTRIBUTES.fullmatch(node.attr))


def _fault_of(statement: ast.stmt, modules: Container[str]) -> str | None:
    match statement:
        case ast.Import(names):
            for alias in names:
                if alias.name not in modules or _is_dunder(alias.asname or ""):
                    return f"imports {alias.name}"
        case ast.ImportFrom(module, names, level):
            if level or module not in modules:
                return f"imports {'.' * level}{module or ''}"
            written = (name for alias in names for name in (alias.name, alias.asname or ""))
            return next((f"imports {name}" for name in written if _is_dunder(name) or name in _OUTSIDE_NAMES), None)
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name) if _is_dunder(name, "__init__"):
            return f"defines {name}"
        case ast.Match():
            return "uses 'match', which can read any attribute"
    return None
