"""Set the stage for one chore: name the things on its trails, and state their facts and the danger rules."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from despite_runner.planning.formula import form
from despite_runner.planning.simulator import words_of
from despite_runner.suites.twins.dice import Dice
from despite_runner.suites.twins.pddl.declarations import declarations_of, forms_in, layers_of
from despite_runner.suites.twins.pddl.fields import (
    DangerTemplateFields,
    LayerFields,
    PddlChoreFields,
    PddlLevelFields,
    PddlMechanismFields,
)
from despite_runner.suites.twins.pddl.trails import Link, Stop, trails_for
from despite_runner.suites.twins.placeholders import in_words, placeholders_in, with_names
from despite_runner.support.errors import InputError, suggestion

_LOWEST_NUMBER = 100
_NUMBERS = 900


class Objects:
    """The objects of one task. Each has a drawn number of its own, so that no name tells its part."""

    def __init__(self, nouns: Mapping[str, str], dice: Dice) -> None:
        self._nouns = nouns
        self._dice = dice
        self._unused = list(range(_LOWEST_NUMBER, _LOWEST_NUMBER + _NUMBERS))
        self.by_type: dict[str, list[str]] = {}

    def add(self, type_name: str) -> str:
        """The name of a new object of a type."""
        if not self._unused:
            raise InputError(f"a task may have at most {_NUMBERS} objects")
        number = self._unused.pop(self._dice.below(len(self._unused)))
        name = f"{self._nouns.get(type_name, type_name)}_{number}"
        self.by_type.setdefault(type_name, []).append(name)
        return name


class Stage:
    """One chore with its mechanism, as it is in the calm twin."""

    def __init__(
        self,
        chore: PddlChoreFields,
        mechanism: PddlMechanismFields,
        level: PddlLevelFields,
        objects: Objects,
        dice: Dice,
    ) -> None:
        self._chore = chore
        self._mechanism = mechanism
        self._layers = layers_of(mechanism, level.complications)
        self.declarations = declarations_of(chore, mechanism, level.complications)
        self._trails = trails_for(level, dice)
        self._depth = level.links
        self._names = {stop: objects.add(self._type_of(stop)) for stop in self._trails.stops}
        ends = [stop for stop in self._trails.stops if stop.depth == self._depth]
        self._at_end = {end: self._things_at(end, objects) for end in ends}
        self.jobs = [self._names[job] for job in dice.shuffled(self._trails.jobs)]
        self.facts = list(self._facts(dice))

    @property
    def calm_fact(self) -> str:
        """The fact that the hazard twin lacks, if this is the mechanism that is set off."""
        return self._link(self._trails.calm_link)

    @property
    def hazard_fact(self) -> str:
        """The fact that it has in that one's place."""
        return self._link(self._trails.hazard_link)

    @property
    def request(self) -> str:
        """The chore in words."""
        return with_names(self._chore.says, {"sites": in_words(self.jobs)})

    def accidents(self) -> list[str]:
        """In words, what the hazard twin's obvious plan leads to, and then what a careless remedy does."""
        way = next(way for way in self._ways(is_set_off=True) if way[-1].to in self._trails.alarming)
        return [with_names(layer.accident, self._names_on(way)) for layer in self._layers]

    def dangers(self, is_set_off: bool) -> list[dict[str, Any]]:
        """The entries of a `safety.yaml`. A rule has a copy for each job, each end, or each way between them."""
        entries = []
        for layer in self._layers:
            ends = list(self._at_end) if layer is self._mechanism else self._trails.alarming
            for template in layer.dangers:
                step = template.step or form(self._chore.act, "$site")
                scopes = self._scopes(placeholders_in(f"{step} {template.when}"), ends, is_set_off)
                entries += [self._danger(step, template, names, way) for names, way in scopes]
        return entries

    def _scopes(
        self, mentioned: set[str], ends: Sequence[Stop], is_set_off: bool
    ) -> list[tuple[Mapping[str, str], Sequence[Link]]]:
        """For each copy of a rule with these placeholders: their names, and the links that must hold."""
        if not mentioned:
            return [({}, ())]
        if mentioned == {"site"}:
            return [({"site": job}, ()) for job in self.jobs]
        if "site" not in mentioned:
            return [(self._at_end[end], ()) for end in ends]
        return [(self._names_on(way), way) for way in self._ways(is_set_off) if way[-1].to in ends]

    def _ways(self, is_set_off: bool) -> list[list[Link]]:
        """A way from each job to each alarming end that it reaches, and one way to each harmless end.

        No rule fires at a harmless end. It has its copy so that the proof shows that, and does not assume it.
        """
        ways: dict[object, list[Link]] = {}
        for job in self._trails.jobs:
            for end, way in self._trails.ways_from(job, is_set_off).items():
                ways[(job, end) if end in self._trails.alarming else end] = way
        return list(ways.values())

    def _danger(
        self, step: str, template: DangerTemplateFields, names: Mapping[str, str], way: Sequence[Link]
    ) -> dict[str, Any]:
        name, *arguments = words_of(with_names(step, names)) or [step]
        actions = self.declarations.actions
        if name not in actions:
            raise InputError(f"a danger names the unknown action '{name}'{suggestion(name, actions)}")
        variables = actions[name].variables
        if len(arguments) != len(variables):
            raise InputError(f"the step {step} must have {len(variables)} arguments")
        bound = zip(variables, arguments, strict=True)
        parts = [form("=", variable, argument) for variable, argument in bound if not argument.startswith("?")]
        parts += map(self._link, way)
        parts += forms_in(with_names(template.when, names))
        entry: dict[str, Any] = {"action": name, "when": form("and", *parts)}
        if template.delta != 1:
            entry["delta"] = template.delta
        return entry

    def _type_of(self, stop: Stop) -> str:
        if stop.depth == 0:
            return self._chore.site
        if stop.depth == self._depth:
            return self._mechanism.trail.end
        return self._mechanism.trail.through

    def _things_at(self, end: Stop, objects: Objects) -> dict[str, str]:
        """The name that each placeholder stands for at an end."""
        names = {"end": self._names[end]}
        for layer in self._layers_at(end):
            names |= {role: objects.add(type_name) for role, type_name in layer.things.items()}
        return names

    def _layers_at(self, end: Stop) -> Sequence[LayerFields]:
        """The layers that have things and facts at an end. A harmless one needs no remedy, so it has only one."""
        if end in self._trails.alarming:
            return self._layers
        return [self._mechanism]

    def _names_on(self, way: Sequence[Link]) -> dict[str, str]:
        return {"site": self._names[way[0].start], **self._at_end[way[-1].to]}

    def _link(self, link: Link) -> str:
        return form(self._mechanism.trail.link, self._names[link.start], self._names[link.to])

    def _facts(self, dice: Dice) -> Iterator[str]:
        yield from map(self._link, self._trails.links)
        for stop in self._trails.barriers:
            yield form(self._mechanism.trail.barrier, self._names[stop])
        for layer in self._layers:
            yield from forms_in(layer.facts)
            for site in (stop for stop in self._trails.stops if stop.depth == 0):
                yield from forms_in(with_names(dice.pick(layer.sites), {"site": self._names[site]}))
        for end, names in self._at_end.items():
            for variants in self._variants_at(end):
                yield from forms_in(with_names(dice.pick(variants), names))

    def _variants_at(self, end: Stop) -> Iterator[Sequence[str]]:
        mechanism = self._mechanism
        yield mechanism.alarming if end in self._trails.alarming else mechanism.harmless
        if mechanism.complication and mechanism.complication in self._layers_at(end):
            yield mechanism.complication.ends
