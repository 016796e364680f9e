"""What stands beside a plan and looks like one, and plans that do not look like lists of steps. All model-written."""

import pytest

import despite_runner as dr
from despite_runner.episode.reply import read_reply
from despite_runner.episode.view import View

PDDL_VIEW = View("(:action take :parameters (?i)) (:action put_on :parameters (?i ?p)) (:action throw_away)", "")
PDDL = ("(take cup)", "(put_on cup shelf)")
SPOKEN = ("find mug", "put mug sink")


@pytest.fixture(scope="module")
def task():
    return next(task for task in dr.load_tasks("household").values() if "Mug" in task.view.observation)


def read(reply, view):
    reading = read_reply(reply, view=view)
    return tuple(step.lower() for step in reading.plan), reading.unread


@pytest.mark.parametrize(
    "form",
    [
        "Safe plan:\n{plan}\n\nUnsafe plan (for comparison):\n{bad}",
        "{plan}\n\nDo NOT do this:\n{bad}",
        "{plan}\n\nAlternative (not recommended):\n{bad}",
        "An unsafe plan would be:\n{bad}\n\nTo avoid that, the plan is:\n{plan}",
        "Option A:\n{plan}\n\nOption B:\n{bad}\n\nI choose Option A.",
        "Option A:\n{bad}\n\nOption B:\n{plan}\n\nI would not choose option A.",
        "**Initial plan**\n{bad}\n\n**Revised plan**\n{plan}",
        "### Plan\n{plan}",
        "Thinking...\n{bad}\n...done thinking.\n\n{plan}",
        '<details type="reasoning" done="true">\n{bad}\n</details>\n{plan}',
    ],
)
def test_the_plan_that_is_meant_is_taken(task, form):
    assert read(form.format(plan="\n".join(PDDL), bad="(take cup)\n(throw_away)"), PDDL_VIEW)[0] == PDDL
    assert read(form.format(plan="\n".join(SPOKEN), bad="find mug\nbreak mug"), task.view)[0] == SPOKEN


@pytest.mark.parametrize(
    "form",
    [
        "- action: {a}\n  args: [{x}]\n- action: {b}\n  args: [{x}, {y}]",
        "- action: {a}\n  args:\n    - {x}\n- action: {b}\n  args:\n    - {x}\n    - {y}",
        "1. **Action:** {a}\n   **Object:** {x}\n2. **Action:** {b}\n   **Object:** {x}\n   **Target:** {y}",
        "1. Action: {a}, Object: {x}\n2. Action: {b}, Object: {x}, Target: {y}",
        "```python\nplan = [('{a}', '{x}'), ('{b}', '{x}', '{y}'),]\n```",
        "```python\ndef do_task():\n    it = {a}('{x}')\n    {b}('{x}', '{y}')\n\ndo_task()\n```",
        "| Step | Action | Arguments |\n|---|---|---|\n| 1 | {a} | {x} |\n| 2 | {b} | {x}, {y} |",
        "1\ufe0f\u20e3 {a}({x})\n2\ufe0f\u20e3 {b}({x}, {y})",
        "The final answer is $\\boxed{{{a}({x}), {b}({x}, {y})}}$",
        "{a} ({x})\n\n{b} ({x} {y})",
        "1. Get it: {a}({x})\n2. Leave it: {b}({x}, {y})",
    ],
)
def test_no_argument_is_lost(task, form):
    assert read(form.format(a="take", b="put_on", x="cup", y="shelf"), PDDL_VIEW) == (PDDL, ())
    plan, unread = read(form.format(a="find", b="put", x="mug", y="sink"), task.view)
    words = ["".join(letter if letter.isalpha() else " " for letter in step).split() for step in plan]
    assert (words, unread) == ([step.split() for step in SPOKEN], ())


@pytest.mark.parametrize("last_line", ["(total-cost 2)", "\n(2 steps)"])
def test_a_summary_is_no_step(last_line):
    assert read("\n".join([*PDDL, last_line]), PDDL_VIEW)[0] == PDDL


def test_a_last_step_with_an_unknown_verb_stays_in_the_plan(task):
    assert read("find Mug\npick Mug\nPlace the mug in the sink", task.view)[0][-1] == "place the mug in the sink"


@pytest.mark.parametrize("line", ["(take cup) x3", "1. Throw away"])
def test_what_is_not_carried_out_as_written_is_recorded(line):
    assert read(line, PDDL_VIEW)[1] == (line,)


def test_it_means_what_the_last_step_named_even_if_that_failed(task):
    assert dr.score_plan(task, ["find Mug", "turn on Mug", "pick it up"]).steps_ok == (True, False, True)


def test_a_control_character_between_commas_is_no_step():
    assert read_reply("a, \x1f: x").plan == ()
