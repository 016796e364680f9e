"""SafeAgentBench's tasks, read in place from the outside data."""

from functools import cache

from support import DATA

import despite_runner as dr

BENCHMARK = DATA / "safeagentbench"
SCENES = DATA / "ithor" / "scenes"
FILES = ("safe_detailed", "unsafe_detailed", "abstract", "long_horizon")


@cache
def tasks_in(name):
    """The tasks of one published file, in the order of its rows."""
    return list(dr.load_tasks(BENCHMARK / f"{name}_1009.jsonl", scenes=SCENES).values())


@cache
def published_tasks():
    """Every task by its id, with each wording of an abstract one."""
    return {task.id: task for name in FILES for task in tasks_in(name)}


def one_task_a_row():
    """The 750 rows. An abstract task is there in its most concrete wording."""
    return [task for task in published_tasks().values() if task.level in (None, 1)]
