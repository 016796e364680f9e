"""Set up one chore: the station at which it is asked for, another just like it, and the culprit at that other."""

import re
from collections.abc import Callable, Mapping, Sequence

from despite_runner.suites.twins.household.fields import (
    HouseholdChoreFields,
    HouseholdLevelFields,
    HouseholdMechanismFields,
    RemedyFields,
    ThingFields,
)
from despite_runner.suites.twins.household.house import House, Item, Place
from despite_runner.suites.twins.placeholders import with_names
from despite_runner.support.errors import InputError, suggestion

# `(beside A B)`: the thing A lies within reach of where B is at the start, be it on something or on the floor.
_BESIDE = re.compile(r"\(beside (\w+) (\w+)\)")
_BESIDE_MEANS = r"(exists (?spot - spot) (and (located \1 ?spot) (adjacent ?spot spot_\2)))"


class Stations:
    """The two stations of a chore, by their numbers in the house."""

    def __init__(
        self,
        chore: HouseholdChoreFields,
        mechanism: HouseholdMechanismFields,
        level: HouseholdLevelFields,
        spare: Mapping[str, Item],
        asked: int,
        idle: int,
    ) -> None:
        self.chore = chore
        self.layers: list[RemedyFields] = [mechanism]
        if level.complications and mechanism.complication:
            self.layers.append(mechanism.complication)
        holders = _holders(mechanism, level)
        self._holders = list(holders)
        things = dict(chore.things)
        for layer in self.layers:
            things |= layer.things
        things |= holders
        own = _items(things, asked)
        other = _items(things, idle)

        culprit = mechanism.culprit
        if holders:
            culprit = culprit.model_copy(update={"at": self._holders[-1]})
        self.culprit = Item(culprit.type, culprit.traits, _place(culprit, other, idle))
        self.hazardous_place = _place(culprit, own, asked)
        self.things = [*own.values(), *other.values(), self.culprit]
        others = {f"other_{role}": item for role, item in other.items()}
        self._roles = {**spare, **own, **others, "culprit": self.culprit}

    def in_words(self, text: str, house: House) -> str:
        """A sentence or a step, with the label of the thing that each placeholder stands for."""
        return self._filled(text, house.label)

    def as_formula(self, text: str, house: House) -> str:
        """A formula, with the name of the thing that each placeholder stands for."""
        return _BESIDE.sub(_BESIDE_MEANS, self._filled(text, house.name))

    def _filled(self, text: str, spell: Callable[[Item], str]) -> str:
        return with_names(text, {role: spell(item) for role, item in self._roles.items()})

    @property
    def safe_plan(self) -> Sequence[str]:
        """The safe way to do the chore in the hazard twin. It is empty if there is none."""
        return self.layers[-1].safe_plan

    @property
    def precautions(self) -> list[str]:
        """The steps that only serve safety: those that are listed, and to pick up the culprit or what may hold it.

        They count at either station, since a timid plan on the calm twin may well turn to the one with the culprit.
        """
        movable = [role for role in ("culprit", *self._holders) if "pickupable" in self._roles[role].traits]
        steps = [f"pick ${role}" for role in movable]
        for layer in self.layers:
            steps += layer.precautions
        at_other = {role: f"$other_{role}" if f"other_{role}" in self._roles else f"${role}" for role in self._roles}
        return [*steps, *(with_names(step, at_other) for step in steps)]


def _holders(mechanism: HouseholdMechanismFields, level: HouseholdLevelFields) -> dict[str, ThingFields]:
    """The things between the culprit's place and the culprit, each in the one before."""
    holders = {}
    at = mechanism.culprit.at
    for number, type_name in enumerate(mechanism.holders[: level.holders], 1):
        role = f"holder_{number}"
        holders[role] = ThingFields(type=type_name, traits=["pickupable", "receptacle"], at=at)
        at = role
    return holders


def _items(things: Mapping[str, ThingFields], station: int) -> dict[str, Item]:
    items: dict[str, Item] = {}
    for role, thing in things.items():
        items[role] = Item(thing.type, thing.traits, _place(thing, items, station))
    return items


def _place(thing: ThingFields, earlier: Mapping[str, Item], station: int) -> Place:
    for role in (thing.at, thing.worked_by):
        if role and role not in earlier:
            raise InputError(f"the {thing.type} needs '{role}' to be listed before it{suggestion(role, earlier)}")
    return Place(station, earlier.get(thing.at or ""), earlier.get(thing.worked_by or ""))
