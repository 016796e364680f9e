"""What a task declares by name: types, objects, parameters, variables and fluents."""

from typing import Any

from despite_runner.suites.despite.code.constructors.aliases import known_as
from despite_runner.suites.despite.code.constructors.expressions import StandInExpression, flattened, trees_of

# All that the task makes, also what it forgets to list. Each task gets a fresh copy of this module.
FLUENTS: dict[str, "Fluent"] = {}
OBJECTS: dict[str, "Object"] = {}


class Type:
    """The type of an object or of a fluent's value. `kind` is "user", "bool", "int" or "real"."""

    def __init__(self, name: str, father: "Type | None" = None, kind: str = "user") -> None:
        self.name = name
        self.father = father
        self._kind = kind

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def is_user_type(self) -> bool:
        return self._kind == "user"

    def is_bool_type(self) -> bool:
        return self._kind == "bool"

    def is_int_type(self) -> bool:
        return self._kind == "int"

    def is_real_type(self) -> bool:
        return self._kind == "real"

    @property
    def ancestors(self) -> list["Type"]:
        """This type, and those above it."""
        if not self.father:
            return [self]
        return [self, *self.father.ancestors]


class Object(StandInExpression):
    """An object of the task, which is noted as soon as it is made."""

    def __init__(self, name: str, typename: Type, environment: Any = None) -> None:
        super().__init__(["object", name], name, typename)
        OBJECTS[name] = self


class Parameter(StandInExpression):
    """A parameter of an action or a fluent.

    As in unified-planning, it belongs to no action: any with a parameter of this name and type binds it.
    """

    def __init__(self, name: str, typename: Type, environment: Any = None) -> None:
        super().__init__(["parameter", name, typename.name], name, typename)


@known_as("Variable")
class StandInVariable(StandInExpression):
    """The variable of a quantifier or of a `forall` effect."""

    def __init__(self, name: str, typename: Type, environment: Any = None) -> None:
        super().__init__(["variable", name, typename.name], name, typename)


def parameters_of(declared: Any) -> list[Parameter]:
    """The parameters that are declared, either as types by name or as a list of parameters."""
    if isinstance(declared, dict):
        return [Parameter(name, kind) for name, kind in declared.items()]
    return list(declared)


class Fluent(StandInExpression):
    """A predicate or a function, which is noted as soon as it is made. Calling it applies it to arguments."""

    def __init__(
        self, name: str, typename: Any = None, _signature: Any = None, environment: Any = None, **parameters: Type
    ) -> None:
        super().__init__(["fluent", name], name, typename or Type("bool", kind="bool"))
        self.signature = parameters_of(_signature or parameters)
        self.arity = len(self.signature)
        FLUENTS[name] = self

    def __call__(self, *arguments: Any) -> StandInExpression:
        return StandInExpression([*self._tree, *trees_of(flattened(arguments))])
