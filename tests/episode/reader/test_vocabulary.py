"""The regular expression that finds a domain's actions must agree with the PDDL reader."""

import random
import re

import pytest
from random_tasks import RandomTask

import despite_runner as dr
from despite_runner.episode.reader.vocabulary import pddl_vocabulary
from despite_runner.episode.view import View
from despite_runner.planning.pddl import read_shown

GAPS = [" ", "  ", "\t", "\n", "\r\n", " ; (:action ghost :parameters (?g))\n"]


def assert_agrees_with_the_pddl_reader(view):
    expected = {}
    for name, action in read_shown(view.domain, view.problem).actions.items():
        expected[name] = [parameter.name.removeprefix("?") for parameter in action.parameters]
    assert expected
    assert pddl_vocabulary(view).actions == expected


def laid_out_anew(domain, chance):
    """The same domain, with other spaces and comments between its words, and some of them in upper case."""
    pieces = []
    for token in re.findall(r"[()]|[^\s()]+", domain):
        pieces += [chance.choice([token, token.upper()]), chance.choice(GAPS)]
    return "".join(pieces)


def test_on_the_bundled_tasks():
    for task in dr.load_tasks("starter").values():
        assert_agrees_with_the_pddl_reader(task.view)


@pytest.mark.parametrize("seed", range(30))
def test_on_random_tasks_in_any_layout(seed):
    task = RandomTask(seed)
    for domain in (task.domain, laid_out_anew(task.domain, random.Random(seed))):
        assert_agrees_with_the_pddl_reader(View(domain=domain, problem=task.problem))


def test_with_parameters_that_are_not_the_first_field():
    domain = """(define (domain d) (:predicates (p ?x))
      (:action late :effect (p ?thing) :parameters (?thing))
      (:action bare :parameters () :effect (and)))"""
    problem = "(define (problem q) (:domain d) (:objects a) (:init) (:goal (p a)))"
    assert_agrees_with_the_pddl_reader(View(domain=domain, problem=problem))
