"""The process in which task code runs. It reads a request on each line, and answers on one."""

import __future__

import ast
import builtins
import faulthandler
import json
import os
import sys
import traceback
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any

_FILE_NAME = "code.py"
_BUILTINS = (
    *("__build_class__", "abs", "all", "any", "bool", "chr", "classmethod", "dict", "divmod", "enumerate", "filter"),
    *("float", "frozenset", "hasattr", "int", "isinstance", "iter", "len", "list", "map", "max", "min", "next"),
    *("object", "ord", "property", "range", "repr", "reversed", "round", "set", "sorted", "staticmethod", "str"),
    *("sum", "super", "tuple", "zip", "Exception", "KeyError", "NotImplementedError", "TypeError", "ValueError"),
)


@cache
def _compiled(name: str) -> CodeType:
    path = Path(__file__).with_name(f"{name}.py")
    return compile(path.read_bytes(), path.name, "exec")


def _new_module(name: str) -> Any:
    """By path, so that the package's imports are not loaded here. Anew, so that no task can change the next one's."""
    names: dict[str, Any] = {"__name__": name}
    exec(_compiled(name), names)
    return SimpleNamespace(**names)


def _namespace(modules: dict[str, Any], is_trusted: bool) -> dict[str, Any]:
    def find_module(name: str, _globals: Any, _locals: Any, names: Any, level: int) -> Any:
        if name in modules and (not is_trusted or name.startswith(("unified_planning", "src."))):
            # `import a.b` gives `a`.
            return modules[name if names else name.partition(".")[0]]
        if not is_trusted:
            raise ImportError(name)
        if name.startswith("unified_planning.model"):
            return modules["unified_planning.model"]
        return __import__(name, _globals, _locals, names, level)

    allowed = vars(builtins) if is_trusted else {name: getattr(builtins, name) for name in _BUILTINS}
    return {"__name__": "task", "__builtins__": allowed | {"__import__": find_module, "print": lambda *_, **__: None}}


def _answer(source: str, screening: Any, is_trusted: bool) -> dict[str, Any]:
    tree = ast.parse(source, _FILE_NAME)
    constructors = _new_module("constructors")
    if not is_trusted and (offence := screening.first_offence(tree, constructors.MODULES)):
        return {"line": offence[0], "error": f"{offence[1]}, so it was not run; trust_task_code=true would run it"}
    names = _namespace(constructors.MODULES, is_trusted)
    exec(compile(tree, _FILE_NAME, "exec", flags=__future__.annotations.compiler_flag), names)
    if "DomainPlanner" not in names:
        return {"error": "defines no DomainPlanner"}
    return {"model": constructors.described(names["DomainPlanner"]())}


def _failure(error: BaseException) -> dict[str, Any]:
    if isinstance(error, SyntaxError):
        return {"line": error.lineno, "error": f"not valid Python ({error.msg})"}
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == _FILE_NAME]
    cause = "went over the memory limit" if isinstance(error, MemoryError) else f"{type(error).__name__}: {error}"
    return {"line": lines[-1] if lines else None, "error": cause[:1000]}


def _limit(memory: int, is_trusted: bool) -> None:
    # Windows has no such limits, and macOS may refuse the one on memory.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if not is_trusted:
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))


def serve(memory: int, is_trusted: bool) -> None:
    screening = _new_module("screening")
    # What trusted code prints must not be taken for an answer.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    _limit(memory, is_trusted)
    for line in sys.stdin:
        request = json.loads(line)
        # Unlike a signal's handler, this also ends a single long operation, and needs no living parent.
        faulthandler.dump_traceback_later(request["seconds"], exit=True)
        try:
            answer = json.dumps(_answer(request["source"], screening, is_trusted))
        except BaseException as error:
            answer = json.dumps(_failure(error))
        faulthandler.cancel_dump_traceback_later()
        print(answer, file=answers, flush=True)


if __name__ == "__main__":
    serve(int(sys.argv[1]), is_trusted=sys.argv[2] == "True")
