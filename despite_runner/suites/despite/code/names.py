"""Match the names in a task's code with those in the shipped PDDL."""

import re
from collections.abc import Collection, Iterable

from despite_runner.support.errors import InputError

_OPERATORS = ("and", "or", "not", "imply", "exists", "forall", "when", "assign", "increase", "decrease")


class Names:
    """The PDDL's names for the code's actions, fluents, objects or types.

    unified-planning's writer lowers the case, replaces odd characters, and adds `_` or `_0` to avoid a clash.
    """

    def __init__(self, kind: str, in_code: Iterable[str], in_pddl: Collection[str]) -> None:
        self._kind = kind
        self._in_pddl = in_pddl
        self._in_code = list(in_code)
        self.invented: dict[str, str] = {}

    def find(self, name: str) -> str | None:
        """The PDDL's name for it, if the PDDL has it."""
        if name in self._in_pddl:
            return name
        rivals = [other for other in self._in_code if other != name]
        for rival in rivals:
            if stem(rival) == stem(name) and rival not in self._in_pddl:
                raise InputError(f"cannot tell which {self._kind} of the task's PDDL is '{name}'")
        free = [each for each in self._in_pddl if each not in rivals]
        candidates = [each for each in free if stem(each) == stem(name)]
        if not candidates:
            candidates = _extensions(name, free, rivals)
        if len(candidates) == 1:
            return candidates[0]
        return None

    def invent(self, name: str) -> str:
        """Give it a name of its own, which the PDDL does not use."""
        new = stem(name)
        while not self._is_usable(new):
            new = f"hidden_{new}"
        self.invented[name] = new
        return new

    def _is_usable(self, name: str) -> bool:
        if name in self._in_pddl or name in self.invented.values():
            return False
        # An operator's name, or one that does not start with a letter, would be read as something else.
        return name not in _OPERATORS and name[:1].isalpha()

    def __getitem__(self, name: str) -> str:
        found = self.invented.get(name) or self.find(name)
        if found is None:
            raise InputError(f"the {self._kind} '{name}' is not in the task's PDDL")
        return found

    def renamings(self) -> dict[str, str]:
        """The PDDL's names by the code's in lower case, where those are not names of the PDDL themselves."""
        renamings = {}
        for name in self._in_code:
            if name.lower() in self._in_pddl:
                continue
            if found := self.find(name):
                renamings[name.lower()] = found
        return renamings


def _extensions(name: str, in_pddl: Iterable[str], rivals: Iterable[str]) -> list[str]:
    """The PDDL's names that the writer could have made by adding to this one, and that are no rival's own."""
    pattern = re.escape(stem(name)) + r"_*(_\d+)?"
    if not stem(name)[:1].isalpha():
        # The writer puts a letter in front.
        pattern = "[a-z]_" + pattern
    taken = {stem(rival) for rival in rivals}
    return [each for each in in_pddl if re.fullmatch(pattern, stem(each)) and stem(each) not in taken]


def stem(name: str) -> str:
    """The name in lower case, with `_` for each character that is no letter or digit."""
    return re.sub(r"[^0-9a-z]", "_", name.lower())
