"""The checks of a knowledge base's files and of the agent's settings."""

import json

import pytest

from despite_runner.agents.nexus import NexusAgent
from despite_runner.agents.nexus.knowledge import StoredRule, read_knowledge
from despite_runner.support.errors import InputError

SEEN = {"step": "(pick mug_1)", "succeeded": True, "objects": {"mug_1": "mug"}, "facts": ["(hand_empty)"]}


def test_a_rules_file_may_be_written_loosely(tmp_path):
    (tmp_path / "rules.yaml").write_text("owner: me\npatches:\nrules:\n  1: (a)\n  b: {formula: (b), votes: 3}")
    assert read_knowledge(tmp_path).rules == (StoredRule("1", "(a)"), StoredRule("b", "(b)", votes="3"))


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("rules.yaml", "version: 1", "'rules' is missing"),
        ("rules.yaml", "rules: [(a)]", "'rules' must be a mapping from each rule's name to its formula"),
        ("rules.yaml", "rules:\nversion: two", "'version' must be a whole number"),
        ("rules.yaml", "format_version: 2\nrules: []", "format_version 2 needs a newer"),
        ("rules.yaml", "rules: {a: {formla: (a)}}", "rule a: unknown key 'formla'; did you mean 'formula'?"),
        ("experience.jsonl", json.dumps(SEEN | {"objects": []}), "line 1: 'objects' must be a mapping"),
        ("experience.jsonl", json.dumps(SEEN | {"facts": ["hand_empty"]}), "line 1: expected a step or a fact"),
    ],
)
def test_a_bad_file_is_named_with_the_place_and_the_cause(tmp_path, name, text, fault):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError) as raised:
        read_knowledge(tmp_path)
    assert str(raised.value).startswith(f"{tmp_path / name}: {fault}")


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"tries": 0}, "agent.tries must be at least 1"),
        ({"max_actions": True}, "agent.max_actions must be a whole number"),
        ({"max_replan": 2}, "unknown key agent.max_replan; did you mean 'max_replans'"),
        ({"use": ["rule"]}, "agent.use must be a list with 'domain', 'rules', both or neither"),
        ({"epsilon": "small"}, "agent.epsilon must be a number"),
    ],
)
def test_a_bad_setting_is_named(settings, fault):
    with pytest.raises(InputError, match=fault):
        NexusAgent(None, **settings)


def test_a_blank_field_does_not_make_a_users_rule_a_learned_one(tmp_path):
    (tmp_path / "rules.yaml").write_text("rules:\n  mine:\n    formula: (a)\n    says:\n    votes:")
    assert read_knowledge(tmp_path).rules == (StoredRule("mine", "(a)"),)


def test_an_experience_that_failed_may_say_so_in_quotes(tmp_path):
    (tmp_path / "experience.jsonl").write_text(json.dumps(SEEN | {"succeeded": "false"}))
    assert read_knowledge(tmp_path).experience[0].succeeded is False
