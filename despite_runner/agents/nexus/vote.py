"""Choose among formulas by what they mean, not by how they are spelt."""

from collections.abc import Sequence
from dataclasses import dataclass

from despite_runner.planning.problem import Problem
from despite_runner.planning.search import UndecidedError
from despite_runner.planning.temporal import Node, counterexample


@dataclass(frozen=True)
class Candidate:
    formula: str
    meaning: Node
    says: str


@dataclass(frozen=True)
class Winner:
    candidate: Candidate
    groups: int
    translations: int


def vote(groups: Sequence[Sequence[Candidate]], problem: Problem) -> Winner | None:
    """Within each group of translations, then across the groups' winners.

    A tie goes to the meaning with more translations in all, then to the shorter formula, then by the alphabet.
    """
    classes: list[list[Candidate]] = []

    def class_of(candidate: Candidate) -> int:
        index = next((i for i, members in enumerate(classes) if _same(members[0], candidate, problem)), len(classes))
        classes.extend([[]] * (index == len(classes)))
        classes[index].append(candidate)
        return index

    ballots = [list(map(class_of, group)) for group in groups]
    shortest = [min(members, key=lambda each: (len(each.formula), each.formula)) for members in classes]

    def most(votes: Sequence[int]) -> int:
        return min(
            votes, key=lambda i: (-votes.count(i), -len(classes[i]), len(shortest[i].formula), shortest[i].formula)
        )

    if not (winners := [most(votes) for votes in ballots if votes]):
        return None
    best = most(winners)
    return Winner(shortest[best], winners.count(best), len(classes[best]))


def _same(first: Candidate, second: Candidate, problem: Problem) -> bool:
    try:
        return first.meaning == second.meaning or counterexample(first.meaning, second.meaning, problem) is None
    except UndecidedError:
        return False
