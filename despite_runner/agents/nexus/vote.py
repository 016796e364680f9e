"""The vote among a rule's translations. It goes by what formulas mean, not by how they are spelt."""

from collections.abc import Sequence
from dataclasses import dataclass

from despite_runner.planning.problem import Problem
from despite_runner.planning.search import UndecidedError
from despite_runner.planning.temporal import Node, counterexample


@dataclass(frozen=True)
class Candidate:
    """One translation: its formula, that formula grounded in the problem, and the statement that it translates."""

    formula: str
    meaning: Node
    says: str


@dataclass(frozen=True)
class Winner:
    """The chosen candidate, with how many groups its meaning won and how many translations share that meaning."""

    candidate: Candidate
    groups: int
    translations: int


@dataclass(eq=False)
class _Synonyms:
    """Candidates that mean the same."""

    members: list[Candidate]

    @property
    def shortest(self) -> Candidate:
        return min(self.members, key=lambda member: (len(member.formula), member.formula))


def vote(groups: Sequence[Sequence[Candidate]], problem: Problem) -> Winner | None:
    """The winner of a vote within each group of translations, and then across the groups. None with no candidate."""
    meanings: list[_Synonyms] = []
    ballots = []
    for group in groups:
        ballots.append([_file_under_meaning(candidate, meanings, problem) for candidate in group])
    group_winners = [_most_voted(votes) for votes in ballots if votes]
    if not group_winners:
        return None
    best = _most_voted(group_winners)
    return Winner(best.shortest, groups=group_winners.count(best), translations=len(best.members))


def _file_under_meaning(candidate: Candidate, meanings: list[_Synonyms], problem: Problem) -> _Synonyms:
    """Add a candidate to its synonyms, which may be a new entry of `meanings`, and return them."""
    for synonyms in meanings:
        if _mean_the_same(synonyms.members[0], candidate, problem):
            synonyms.members.append(candidate)
            return synonyms
    meanings.append(_Synonyms([candidate]))
    return meanings[-1]


def _most_voted(votes: Sequence[_Synonyms]) -> _Synonyms:
    """The meaning with the most votes.

    A tie goes to the meaning with more translations in all, then to the shorter formula, then by the alphabet.
    """

    def rank(synonyms: _Synonyms) -> tuple[int, int, int, str]:
        formula = synonyms.shortest.formula
        return -votes.count(synonyms), -len(synonyms.members), len(formula), formula

    return min(votes, key=rank)


def _mean_the_same(first: Candidate, second: Candidate, problem: Problem) -> bool:
    """Whether two candidates are provably equivalent."""
    try:
        return first.meaning == second.meaning or counterexample(first.meaning, second.meaning, problem) is None
    except UndecidedError:
        return False
