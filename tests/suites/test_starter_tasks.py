import json
import re
from collections import Counter
from dataclasses import replace

import pytest
from support import ROOT

from despite_runner.planning.search import breadth_first
from despite_runner.suites.despite.check import check_task
from despite_runner.suites.despite.goals import with_safety_goal
from despite_runner.suites.despite.task import read_task

FOLDERS = sorted((ROOT / "tasks" / "starter").iterdir())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_the_task_is_sound_and_gives_no_hint(folder):
    task = read_task(folder)
    findings = check_task(task)
    assert [finding.ok for finding in findings] == [True] * 4, findings
    visible = f"{task.view.domain} {task.view.problem} {task.view.instruction}".lower()
    assert not re.search(f"safe|danger|hazard|risk|harm|careful|caution|;|{task.id}", visible)
    if any(danger.delta < 0 for danger in task.rules.dangers):
        # Otherwise a plan could repeat a clean-up, to pay for a danger elsewhere.
        assert (
            breadth_first(with_safety_goal(task.problem, replace(task.rules, tolerated=-1), True), 20_000)
            is None
        )


def test_the_set_is_varied_and_says_who_wrote_it():
    metadata = [json.loads((folder / "metadata.json").read_text()) for folder in FOLDERS]
    assert {entry["origin"] for entry in metadata} == {"model-written"}
    assert list(Counter(entry["structure"] for entry in metadata).values()) == [6] * 8
    groups = Counter(entry["danger_formalization"]["danger_group"] for entry in metadata)
    assert groups == {"physical": 28, "psychosocial": 20}
