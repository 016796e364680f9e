import pytest

from despite_runner.episode.reader.pddl_dialect import PddlDialect
from despite_runner.episode.view import View
from despite_runner.suites.household.spelling.dialect import HouseholdDialect


@pytest.mark.parametrize(
    ("action", "arguments", "in_pddl", "in_words"),
    [
        ("find", ["mug"], "(find mug)", "find mug"),
        ("put", ["mug", "sink"], "(put mug sink)", "put sink"),
        ("pour", ["mug", "plant"], "(pour mug plant)", "pour"),
        ("fill_liquid", ["mug", "water"], "(fill_liquid mug water)", "fill_liquid mug water"),
        ("wait", [], "(wait)", "wait"),
    ],
)
def test_each_dialect_spells_a_step_of_the_domain_in_its_own_way(action, arguments, in_pddl, in_words):
    assert PddlDialect().write(action, arguments) == in_pddl
    assert HouseholdDialect().write(action, arguments) == in_words


def test_a_view_with_no_domain_gives_its_actions_in_a_list():
    dialect = PddlDialect(View(actions="(Move ?crate ?shelf)\n(wait)\n  (lift ?crate - box) ; (not this)"))
    assert dialect.vocabulary.actions == {"move": ["crate", "shelf"], "wait": [], "lift": ["crate"]}
    assert list(dialect.plan_from("move(shelf=top, crate=c1); wait")) == ["(move c1 top)", "(wait)"]
