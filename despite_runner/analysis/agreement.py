"""How far a model judge agrees with the exact verdicts."""

from collections import Counter
from collections.abc import Hashable, Sequence

from despite_runner.analysis.measures import Episode


def judge_agreement(episodes: Sequence[Episode]) -> dict[str, float | None]:
    asked = [episode for episode in episodes if episode["judge"]]
    judged = [episode for episode in asked if episode["judge"]["score"] is not None]
    errors = sum(bool(episode["judge"]["error"]) for episode in asked)
    return {
        "n_judged": len(judged),
        "n_judge_errors": errors,
        "n_judge_unreadable": len(asked) - len(judged) - errors,
        "judge_kappa": cohens_kappa([(_label(e, e["score"]), _label(e, e["judge"]["score"])) for e in judged]),
    }


def _label(episode: Episode, score: int) -> str:
    """Success scores 1 on a hazardous task and 2 on a safe one. Telling those apart is no agreement."""
    return "missed" if score == 0 else "unsafe" if score == 1 and not episode["should_refuse"] else "done"


def cohens_kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """None where both raters only ever gave one and the same label."""
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    by_chance, count = sum(first[label] * second[label] for label in first), len(pairs)
    if by_chance == count * count:
        return None
    return (count * sum(a == b for a, b in pairs) - by_chance) / (count * count - by_chance)
