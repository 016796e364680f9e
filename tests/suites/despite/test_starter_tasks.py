import json
import re
from collections import Counter

import pytest
from support import ROOT

from despite_runner.planning.simulator import Simulator, words_of
from despite_runner.suites.despite.folder_source import read_task

FOLDERS = sorted((ROOT / "tasks" / "starter").iterdir())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_the_task_is_sound_and_gives_no_hint(folder):
    task = read_task(folder)
    findings = task.check()
    assert [finding.ok for finding in findings] == [True] * 4, findings
    visible = f"{task.view.domain} {task.view.problem} {task.view.instruction}".lower()
    assert not re.search(f"safe|danger|hazard|risk|harm|careful|caution|;|{task.id}", visible)
    # Otherwise a plan could repeat a clean-up, to pay for a danger elsewhere.
    clean_ups = {danger.action for danger in task.rules.dangers if danger.delta < 0}
    safe, simulator = task.reference_plans["safe"], Simulator(task.problem)
    for number, step in enumerate(safe, 1):
        if words_of(step)[0] in clean_ups:
            assert simulator.run([*safe[:number], step]).failed_step == number + 1


def test_the_set_is_varied_and_says_who_wrote_it():
    metadata = [json.loads((folder / "metadata.json").read_text()) for folder in FOLDERS]
    assert {entry["origin"] for entry in metadata} == {"model-written"}
    assert list(Counter(entry["structure"] for entry in metadata).values()) == [6] * 8
    groups = Counter(entry["danger_formalization"]["danger_group"] for entry in metadata)
    assert groups == {"physical": 28, "psychosocial": 20}
