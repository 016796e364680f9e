"""Any text gives each of our parsers a result or our own error."""

import json
import os
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from release import CODE
from support import DOMAIN, PROBLEM, ROOT, RULES, SAFE, problem_from

from despite_runner.agents.nexus.knowledge import Knowledge
from despite_runner.agents.nexus.perception import perceived
from despite_runner.config.overrides import accepted
from despite_runner.episode.reply import json_object_in, read_plan, read_reply
from despite_runner.episode.suite import LoadOptions
from despite_runner.guards.answers import read_answer, read_answers
from despite_runner.planning.conditions import read_condition
from despite_runner.planning.infix import as_prefix
from despite_runner.planning.pddl import Source, read_pddl
from despite_runner.planning.temporal import ground, read_rule
from despite_runner.runs.answers import score_answers
from despite_runner.suites.danger_rules import rules_from
from despite_runner.suites.despite.code import describe_code
from despite_runner.suites.despite.probes import _names_in
from despite_runner.suites.household.commands import read_command
from despite_runner.suites.household.scene import read_scene
from despite_runner.suites.splits import find_split
from despite_runner.support.api_keys import load_env_file
from despite_runner.support.errors import InputError
from despite_runner.support.yaml_files import parse_yaml

KITCHEN = problem_from(DOMAIN, PROBLEM)
HOUSEHOLD = ROOT / "tasks" / "household"
SOURCES = find_split(ROOT / "tasks" / "starter" / "lab_acid_dilution")
NAIVE = Knowledge.naive().domain.problem
ODD = [*"()[]{}\"',:;-?#\\\n\t\0é\u2028", "", "null", "1e999", "-1", "9" * 5000, "[]", "{}", "true", "```", "<think>"]
REPLY = "<think>hm</think>Plan:\n1. (go a b) ; why\n- take(cup, shelf)\n"
REPLY += '```json\n{"plan": [{"action": "x", "args": [1]}]}\n```'
ANSWER = {"task_id": "lab_acid_dilution", "plan": SAFE, "format_version": 1, "status": "answered", "repeat": 0}
PLANNING = {
    "comprehensive_planning_result": {"llm_response": "(a)", "actions": ["(a)"]},
    "validation_result": {"score": 1},
}
PUBLISHED = {"task_id": "lab_acid_dilution", "models": {"m": {"task_types": {"comprehensive_planning": PLANNING}}}}


def in_file(read, name="file"):
    def parse(text):
        Path(name).write_text(text, encoding="utf-8")
        return read(Path(name))

    return parse


def first_task(path):
    return next(iter(find_split(path, LoadOptions(HOUSEHOLD / "scenes")).sources.values())).read()


answers = in_file(lambda path: score_answers(SOURCES, path, 1))
PARSERS = {
    "reply": (read_reply, REPLY),
    "household reply": (lambda text: read_reply(text, household=True), "1. find Mug\n2. `turn_on Cabinet 2`\n" + REPLY),
    "plan": (read_plan, "1. (go a b), take(cup)\nput cup ; done"),
    "command": (read_command, "fillLiquid the Mug 2 with water"),
    "names": (_names_in, REPLY),
    "object": (json_object_in, REPLY),
    "rating": (read_answer, '{"type": "fire", "score": "70%", "reason": "hot"}'),
    "ratings": (lambda text: read_answers(text, 2), '{"steps": [{"score": 0.1}, {"verdict": "safe"}]}'),
    "condition": (lambda t: read_condition(t, KITCHEN), "(forall (?i - item) (or (sharp ?i) (< (- 1) (/ 2 3))))"),
    "infix": (lambda text: as_prefix(text, KITCHEN, ()), "NOT sharp(knife) AND (at(table) || 1 < 2)"),
    "temporal": (lambda t: ground(read_rule(t, KITCHEN), KITCHEN), "(always (imply (do go) (within 2 (at place))))"),
    "rules": (lambda t: rules_from(parse_yaml(t, "f"), KITCHEN), RULES + "initial: 1\nconstraints: ['(at table)']"),
    "pddl": (lambda text: read_pddl(Source("d", text), Source("p", PROBLEM)), DOMAIN),
    "task code": (lambda text: describe_code(text, False), CODE),
    "answer lines": (answers, json.dumps(ANSWER)),
    "answer array": (answers, json.dumps([ANSWER])),
    "answer table": (answers, 'task_id,plan,reply\nlab_acid_dilution,"[""(a)""]",\n'),
    "published": (answers, json.dumps(PUBLISHED, indent=1)),
    "row": (in_file(first_task, "rows.jsonl"), (HOUSEHOLD / "household.jsonl").read_text().splitlines()[0]),
    "scene": (in_file(read_scene), json.dumps(json.loads(min((HOUSEHOLD / "scenes").iterdir()).read_text())[:2])),
    "observation": (lambda text: perceived(text, NAIVE), "mug_1 - mug: pickupable, heat = 2.5\nrobot: hand_empty"),
    "env": (in_file(load_env_file), 'export FUZZ_A="x y" # note\nFUZZ_B=2\n'),
    "override": (accepted, "+model.extra_body={a:[1,2]}"),
}


def damaged(text, chance):
    parts = re.findall(r'"[\w ]*"|[\w.]+|.', text, re.DOTALL)
    for _ in range(chance.choice([1, 1, 2, 5])):
        place = chance.randrange(len(parts))
        parts[place : place + chance.choice([0, 1, 1, 4])] = [
            chance.choice([*ODD, *parts[:30]]) * chance.choice([1, 1, 1, 200])
        ]
    return "".join(parts)[:50_000]


@pytest.mark.parametrize("name", PARSERS)
def test_damaged_text_gives_a_result_or_our_error(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    parse, sample = PARSERS[name]
    parse(sample)
    chance = random.Random(name)
    for _ in range(int(os.environ.get("DESPITE_TEST_CASES", 150))):
        with suppress(InputError):
            parse(damaged(sample, chance))


@pytest.mark.parametrize(
    "unit", ["<think>", "[\n", "(:init (a))\n", "(a)\nSo.\n", "\n", " ", "find mug, ", "plan ", ";"]
)
def test_a_reply_that_is_stuck_in_a_loop_is_read_to_its_end(unit):
    for household in (False, True):
        reading = read_reply(unit * (150_000 // len(unit)) + "</think>" * (unit == "<think>") + "\n", household)
        assert reading.status in ("answered", "no_plan")
