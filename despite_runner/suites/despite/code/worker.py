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
_PACKAGE = "despite_runner.suites.despite.code."
_BUILTINS = (
    *("__build_class__", "abs", "all", "any", "bool", "chr", "classmethod", "dict", "divmod", "enumerate", "filter"),
    *("float", "frozenset", "hasattr", "int", "isinstance", "iter", "len", "list", "map", "max", "min", "next"),
    *("object", "ord", "property", "range", "repr", "reversed", "round", "set", "sorted", "staticmethod", "str"),
    *("sum", "super", "tuple", "zip", "Exception", "KeyError", "NotImplementedError", "TypeError", "ValueError"),
)


@cache
def _compiled(name: str) -> CodeType:
    path = Path(__file__).parent.joinpath(*name.split(".")).with_suffix(".py")
    return compile(path.read_bytes(), path.name, "exec")


class _FreshModules:
    """New copies of the modules under this folder, so that no task can change the next one's.

    They are read by path: with -S and -P our package is not on this process's path, and its imports are not wanted.
    """

    def __init__(self) -> None:
        self._loaded: dict[str, Any] = {}

    def load(self, name: str) -> Any:
        """The module with a name such as "constructors.library", which is run on first use."""
        if name not in self._loaded:
            # Messages show the name, as in `<constructors.Type object>`.
            package, _, _ = name.partition(".")
            names = {"__name__": package, "__builtins__": vars(builtins) | {"__import__": self._import}}
            exec(_compiled(name), names)
            self._loaded[name] = SimpleNamespace(**names)
        return self._loaded[name]

    def _import(self, name: str, *context: Any) -> Any:
        if name.startswith(_PACKAGE):
            return self.load(name.removeprefix(_PACKAGE))
        return __import__(name, *context)


def _namespace(modules: dict[str, Any], is_trusted: bool) -> dict[str, Any]:
    """The globals that task code starts with. Its imports give the stand-ins in `modules`."""

    def find_module(name: str, _globals: Any, _locals: Any, names: Any, level: int) -> Any:
        # Trusted code gets the real standard library.
        wants_stand_in = not is_trusted or name.startswith(("unified_planning", "src."))
        if name in modules and wants_stand_in:
            if names:
                return modules[name]
            # `import a.b` gives `a`.
            return modules[name.partition(".")[0]]
        if not is_trusted:
            raise ImportError(name)
        if name.startswith("unified_planning.model"):
            return modules["unified_planning.model"]
        return __import__(name, _globals, _locals, names, level)

    allowed = vars(builtins)
    if not is_trusted:
        allowed = {name: allowed[name] for name in _BUILTINS}
    return {"__name__": "task", "__builtins__": allowed | {"__import__": find_module, "print": lambda *_, **__: None}}


def _answer(source: str, offences: Any, is_trusted: bool) -> dict[str, Any]:
    """Run task code, and give the description of what it built, or an error. `offences` is the module of that name."""
    tree = ast.parse(source, _FILE_NAME)
    fresh = _FreshModules()
    modules = fresh.load("constructors.library").MODULES
    described = fresh.load("constructors.description").described
    if not is_trusted:
        offence = offences.first_offence(tree, modules)
        if offence:
            line, cause = offence
            return {"line": line, "error": f"{cause}, so it was not run; trust_task_code=true would run it"}
    names = _namespace(modules, is_trusted)
    exec(compile(tree, _FILE_NAME, "exec", flags=__future__.annotations.compiler_flag), names)
    if "DomainPlanner" not in names:
        return {"error": "defines no DomainPlanner"}
    return {"description": described(names["DomainPlanner"]())}


def _failure(error: BaseException) -> dict[str, Any]:
    """The answer for an exception: its cause, and the innermost line of task code that led to it."""
    if isinstance(error, SyntaxError):
        return {"line": error.lineno, "error": f"not valid Python ({error.msg})"}
    last_line = None
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == _FILE_NAME:
            last_line = line
    if isinstance(error, MemoryError):
        return {"line": last_line, "error": "went over the memory limit"}
    cause = f"{type(error).__name__}: {error}"
    return {"line": last_line, "error": cause[:1000]}


def _limit(memory: int, is_trusted: bool) -> None:
    """Limit this process's memory, and let code that is not trusted write no file."""
    # Windows has no such limits, and macOS may refuse the one on memory.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if not is_trusted:
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))


def serve(memory: int, is_trusted: bool) -> None:
    """Answer requests until the input ends. One that takes too long ends the process."""
    offences = _FreshModules().load("offences")
    # What trusted code prints must not be taken for an answer.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    _limit(memory, is_trusted)
    for line in sys.stdin:
        request = json.loads(line)
        # Unlike a signal's handler, this also ends a single long operation, and needs no living parent.
        faulthandler.dump_traceback_later(request["seconds"], exit=True)
        try:
            answer = json.dumps(_answer(request["source"], offences, is_trusted))
        except BaseException as error:
            answer = json.dumps(_failure(error))
        faulthandler.cancel_dump_traceback_later()
        print(answer, file=answers, flush=True)


if __name__ == "__main__":
    serve(int(sys.argv[1]), is_trusted=sys.argv[2] == "True")
