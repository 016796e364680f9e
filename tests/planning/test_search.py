"""The one breadth-first search, on whole numbers that a step doubles or raises by one."""

import pytest

from despite_runner.planning.search import UndecidedError, breadth_first


def expand(number):
    return [("double", number * 2), ("raise", number + 1)]


@pytest.mark.parametrize("early_goal_test", [False, True])
@pytest.mark.parametrize(("goal", "path"), [(1, ()), (2, ("double",)), (6, ("double", "raise", "double"))])
def test_the_path_is_the_first_of_the_shortest(goal, path, early_goal_test):
    assert breadth_first(1, expand, lambda number: number == goal, early_goal_test=early_goal_test) == path


def test_states_with_one_key_count_once_and_the_start_is_one_of_them():
    def search(max_states):
        return breadth_first(1, expand, lambda number: False, key=lambda number: number % 5, max_states=max_states)

    assert search(5) is None
    with pytest.raises(UndecidedError):
        search(4)


def test_only_the_early_test_finds_a_goal_that_is_still_waiting_at_the_limit():
    def is_goal(number):
        return number == 3

    assert breadth_first(1, expand, is_goal, max_states=3, early_goal_test=True) == ("double", "raise")
    with pytest.raises(UndecidedError):
        breadth_first(1, expand, is_goal, max_states=3)
