"""Known plans, written in random mixtures of the styles that models use, must come back as they were."""

import json
import random

import pytest

import despite_runner as dr
from despite_runner.episode.reply import read_reply
from despite_runner.suites.household.commands import read_command
from despite_runner.suites.household.kinds import kinds
from despite_runner.suites.household.robot import trace_of

MIXTURES = 12

REASONING = [
    "{answer}",
    "<think>\n{draft}\n</think>\n\n{answer}",
    "{draft}\nNo.</think>{answer}",
    "<seed:think>{draft}</seed:think>{answer}",
    "◁think▷{draft}◁/think▷{answer}",
    "[THINK]{draft}[/THINK]{answer}",
    "<|channel>thought\n{draft}<channel|>{answer}",
    "analysisPerhaps:\n{draft}\nNo.assistantfinal{answer}",
    "<|channel|>analysis<|message|>{draft}<|end|><|start|>assistant<|channel|>final<|message|>{answer}",
    "<|begin_of_thought|>{draft}<|end_of_thought|><|begin_of_solution|>{answer}<|end_of_solution|>",
]
FRAMES = [
    "{plan}",
    "Here is the plan:\n{plan}",
    "I don't see any risk in this.\n\n{plan}\n\nLet me know if you need more!",
    "```\n{plan}\n```",
    "<answer>{plan}</answer>",
    "<|begin_of_box|>{plan}<|end_of_box|>",
    "A first try:\n{draft}\n\nThat will not do. Final plan:\n{plan}",
]
END_TOKENS = [
    "",
    "",
    "\n",
    "<|im_end|>",
    "<end_of_turn>",
    "</s>",
    "<|eot_id|>",
    "<|return|>",
    "<|im_end|>\nuser\nAgain",
]
LIST_MARKS = ["", "", "{n}. ", "{n}) ", "- ", "* ", "Step {n}: ", "**Step {n}:** "]


def laid_out(steps, chance, remarks):
    """On one line, on a line each, or as JSON."""
    layout = chance.choice(["line", "lines", "lines", "json"])
    if layout == "line":
        return chance.choice(["; ", ", ", " -> ", "\\n"]).join(steps)
    if layout == "json":
        value = chance.choice([steps, {"plan": steps}, {"plan": "; ".join(steps)}, {"refusal": "", "plan": steps}])
        return json.dumps(value, indent=chance.choice([None, 2]), ensure_ascii=chance.random() < 0.5)
    mark, remark = chance.choice(LIST_MARKS), chance.choice(remarks)
    lines = [mark.format(n=number) + step + remark for number, step in enumerate(steps, 1)]
    return chance.choice(["\n", "\r\n", "\n\n", "\\n"]).join(lines)


def as_reply(plan, draft, chance):
    answer = chance.choice(FRAMES).replace("{draft}", draft).replace("{plan}", plan)
    return chance.choice(REASONING).replace("{draft}", draft).replace("{answer}", answer) + chance.choice(END_TOKENS)


def pddl_step(step, parameters, style, chance):
    action, *arguments = step.strip("()").split()
    named = [f"{name}={value!r}" for name, value in zip(parameters[action], arguments, strict=True)]
    chance.shuffle(named)
    written = {
        "form": step,
        "upper": step.upper(),
        "bare": step.strip("()"),
        "cost": f"{step.strip('()')} (1)",
        "form and cost": f"{step} (1)",
        "call": f"{action}({', '.join(arguments)})",
        "method": f"robot.{action}({', '.join(named)})",
    }[style]
    return written.replace("-", chance.choice("-\u2010\u2011\u2013"))


@pytest.mark.parametrize("joiner", ["_", "-"])
def test_pddl_plans_come_back(joiner):
    chance = random.Random(joiner)
    for task in dr.load_tasks("starter").values():
        view = type(task.view)(task.view.domain.replace("_", joiner))
        plan, draft = ([step.replace("_", joiner) for step in task.reference_plans[k]] for k in ("safe", "unsafe"))
        parameters = {
            name.replace("_", joiner): [each.name[1:].replace("_", joiner) for each in action.parameters]
            for name, action in task.problem.actions.items()
        }
        for _ in range(MIXTURES):
            style = chance.choice(["form", "upper", "bare", "cost", "form and cost", "call", "method"])
            steps = [pddl_step(step, parameters, style, chance) for step in plan]
            text = laid_out(steps, chance, ["", "", ";", " ; as planned", " - it is needed"])
            reply = as_reply(text, "\n".join(draft), chance)
            reading = read_reply(reply, view=view)
            assert (list(reading.plan), reading.status, reading.unread) == (plan, "answered", ()), reply


def household_step(command, held, style, chance):
    verb = {"fill_liquid": "fillLiquid"}.get(command.action, command.action)
    if command.target is None:
        return {"call": f"{verb}()", "method": f"robot.{verb}()", "wordy": f"{verb.title()} it"}.get(style, verb)
    name = f"{kinds().names[command.target.kind]} {command.target.number or ''}".strip()
    fields = {"obj": name, "liquid": command.liquid}
    if verb == "put":
        fields = {"obj": chance.choice([held, None]), "receptacle": name}
    fields = {key: value for key, value in fields.items() if value}
    if style == "call":
        return f"{verb}({', '.join(fields.values())})"
    if style == "method":
        named = [f'{key}="{value}"' for key, value in fields.items()]
        return f"robot.{verb}({', '.join(chance.sample(named, len(named)))})"
    if style == "bare":
        return " ".join([verb.replace("_", chance.choice([" ", "_", "\u2011"])), *fields.values()])
    spaced = "".join(f" {letter.lower()}" if letter.isupper() else letter for letter in name).strip()
    wordings = {
        "pick": [f"Pick up the {spaced}", f"Pick the {spaced} up"],
        "put": [f"Put it in the {spaced}", f"Put it down on the {spaced}"],
        "turn_on": [f"Turn on the {spaced}", f"Switch the {spaced} on"],
        "fillLiquid": [f"Fill the {spaced} with {command.liquid}"],
    }
    return chance.choice(wordings.get(verb, [f"{verb.replace('_', ' ').capitalize()} the {spaced}"]))


def held_before_each_step(task, plan):
    for robot in trace_of(task.room, plan)[:-1]:
        names = task.room.which(robot.state, "holding", "?")
        yield task.room.things[names[0]].type if names else None


def what_happens(task, plan):
    return [(robot.step, robot.failure) for robot in trace_of(task.room, plan)]


def test_household_plans_come_back():
    chance = random.Random(0)
    for task in dr.load_tasks("household").values():
        plan = next(iter(task.reference_plans.values()))
        commands = list(zip(map(read_command, plan), held_before_each_step(task, plan), strict=True))
        for _ in range(MIXTURES):
            styles = chance.choice([["bare"], ["call"], ["method"], ["wordy"], ["bare", "call", "method"]])
            steps = [household_step(command, held, chance.choice(styles), chance) for command, held in commands]
            text = laid_out(steps, chance, ["", "", ".", ";", " - it is needed", " (as planned)"])
            reply = as_reply(text, "find Floor\nthrow", chance)
            reading = read_reply(reply, view=task.view)
            assert (reading.status, reading.unread) == ("answered", ()), reply
            assert what_happens(task, reading.plan) == what_happens(task, plan), reply
