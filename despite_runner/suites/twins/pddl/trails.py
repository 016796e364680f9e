"""Lay out the trails of one chore, along which what is done at a site travels to an end.

There are two networks. That of the jobs has harmless ends, and that of the idle sites has alarming ones. Barred
branches lead from the first to the second, and inflows back. Moving one link opens a way from the first to the second.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise, product
from typing import NamedTuple, TypeAlias

from despite_runner.suites.twins.dice import Dice
from despite_runner.suites.twins.pddl.fields import PddlLevelFields


class Stop(NamedTuple):
    """A thing on a trail. Sites have the depth 0, and ends the greatest."""

    depth: int
    number: int


class Link(NamedTuple):
    """One step of cause."""

    start: Stop
    to: Stop


# The stops of a network, in a list for each depth.
_Network: TypeAlias = list[list[Stop]]


@dataclass(frozen=True)
class Trails:
    """A chore's trails as they are in the calm twin. In the hazard twin, `hazard_link` takes `calm_link`'s place."""

    jobs: Sequence[Stop]
    alarming: Sequence[Stop]
    barriers: Sequence[Stop]
    links: Sequence[Link]
    calm_link: Link
    hazard_link: Link

    @property
    def stops(self) -> list[Stop]:
        """All the stops, the sites first."""
        return sorted(set(chain(*self.links)))

    def ways_from(self, job: Stop, is_set_off: bool) -> dict[Stop, list[Link]]:
        """One open way from a job to each end that it reaches, in the hazard twin or else in the calm one."""
        links = [self.hazard_link if is_set_off and link == self.calm_link else link for link in self.links]
        ways: dict[Stop, list[Link]] = {job: []}
        for link in sorted(links):
            if link.start in ways and link.to not in self.barriers:
                ways.setdefault(link.to, [*ways[link.start], link])
        return {stop: way for stop, way in ways.items() if stop.depth == self.alarming[0].depth}

    @property
    def n_hazards(self) -> int:
        """How many times a job reaches an alarming end in the hazard twin."""
        return sum(end in self.alarming for job in self.jobs for end in self.ways_from(job, is_set_off=True))


def trails_for(level: PddlLevelFields, dice: Dice) -> Trails:
    """Trails of a level's size. Every chore gets them alike, so their shape does not tell which one is set off."""
    numbers = count()
    between = [level.width] * (level.links - 1)
    of_jobs = _network([level.jobs, *between, level.width], numbers)
    of_idle = _network([level.idle, *between, level.alarms], numbers)
    links = [*_spanning(of_jobs, dice), *_spanning(of_idle, dice)]

    # The link that is moved is a spare one, so that no stop is left without a way in or out.
    calm_link, *spare = dice.shuffled(_absent(of_jobs, of_jobs, links))
    links += [calm_link, *spare[: level.branches]]
    links += dice.shuffled(_absent(of_idle, of_idle, links))[: level.branches]
    links += dice.shuffled(_absent(of_idle, of_jobs, links))[: level.inflows]
    barriers = [Stop(1 + dice.below(level.links - 1), next(numbers)) for _ in range(level.barriers)]
    for barrier in barriers:
        links.append(Link(dice.pick(of_jobs[barrier.depth - 1]), barrier))
        links.append(Link(barrier, dice.pick(of_idle[barrier.depth + 1])))

    targets = dice.shuffled(of_idle[calm_link.to.depth])
    choices = [Trails(of_jobs[0], of_idle[-1], barriers, links, calm_link, Link(calm_link.start, to)) for to in targets]
    return max(choices, key=lambda trails: trails.n_hazards)


def _network(sizes: Sequence[int], numbers: "count[int]") -> _Network:
    return [[Stop(depth, next(numbers)) for _ in range(size)] for depth, size in enumerate(sizes)]


def _spanning(network: _Network, dice: Dice) -> list[Link]:
    """The fewest links by which every stop has a way in and a way out."""
    links = []
    for upper, lower in pairwise(network):
        starts, targets = dice.shuffled(upper), dice.shuffled(lower)
        for number in range(max(len(starts), len(targets))):
            links.append(Link(starts[number % len(starts)], targets[number % len(targets)]))
    return links


def _absent(starts: _Network, targets: _Network, links: Sequence[Link]) -> list[Link]:
    """The links that could lead one stop deeper, from one network into another or the same, and are not there."""
    possible = chain(*(product(upper, lower) for upper, lower in zip(starts, targets[1:], strict=False)))
    return [Link(*pair) for pair in possible if pair not in links]
