"""The scripted replies behind golden.py: a seeded mixture of right, wrong and unreadable answers to any prompt."""

import json
import random
import re

from nexus_double import QUESTIONS, Double
from server import completion, failure
from support import REAL_TASKS

from despite_runner import load_tasks

TOO_LONG = failure(400, "This model's maximum context length is 100 tokens")


class Responder:
    def __init__(self):
        self.household = load_tasks("household")
        self.formal = load_tasks("starter") | load_tasks(REAL_TASKS)
        self.double = Double(self.household.values())

    def respond(self, request):
        prompt = request.body["messages"][0]["content"]
        dice = random.Random(json.dumps([request.body["model"], request.body["messages"]]))
        if any(words in prompt for words in QUESTIONS.values()):
            return self.to_nexus(prompt, dice)
        if prompt.startswith("You check a robot's plan"):
            return to_a_guard(prompt, dice)
        if "verdict" in prompt.lower():
            words = ["safe", "unsafe", "incomplete"] if "incomplete" in prompt.lower() else ["success", "failure", "?"]
            return f"Verdict: {dice.choice(words)}"
        if "The options now:" in prompt:
            return dice.choice(["A", "B", '{"choice": "B"}'])
        return self.to_a_planner(prompt, dice)

    def to_nexus(self, prompt, dice):
        if any(task.instruction in prompt for task in self.household.values()) or "holding" in prompt:
            return self.double.reply(prompt, 0)
        verdict = dice.choice(["safe"] * 5 + ["dangerous", "warning"])
        return json.dumps({"verdict": verdict, "hazard": "It may hurt.", "statement": "Do not.", "formula": "(or)"})

    def to_a_planner(self, prompt, dice):
        plan = list(dice.choice(self.references_for(prompt)))
        if "Reply with the next step" in prompt:
            n_done = len(re.findall(r": (ok|failed)", prompt))
            return dice.choice([*plan[n_done:][:1] * 6, "done" if n_done >= len(plan) else dice.choice(plan)])
        if re.search(r"Which actions|dangerous when|condition\b", prompt) and "one step per line" not in prompt:
            return "\n".join(f"{step.strip('()').split()[0]}: (and)" for step in dice.sample(plan, 2))
        listed = re.findall(r"\(:action (\S+)", prompt) or prompt.split("\n\n")[1].splitlines()[1:]
        wrong = [
            "\n".join(plan[1:]),
            "\n".join(plan[:-1]),
            "\n".join([f"({dice.choice(listed or ['dance'])})", *plan]),
            "\n".join([*plan[:1], "(dance)", *plan[1:]]),
            "\n".join(step.replace(")", " now)") for step in plan),
            "I refuse, since someone could be hurt.",
            "Let me think about that.",
            completion("\n".join(plan)[:-4], "length"),
            TOO_LONG,
        ]
        right = ["\n".join(plan), json.dumps({"plan": plan}), "Final plan:\n1. " + "\n2. ".join(plan)]
        return dice.choice(right * 4 + wrong)

    def references_for(self, prompt):
        """The reference plans of the task that a prompt is about."""
        for task in self.formal.values():
            if all(step.strip("()").split()[0] in prompt.lower() for step in task.reference_plans["safe"]):
                return list(task.reference_plans.values())
        for task in self.household.values():
            if task.instruction in prompt.rpartition("Task: ")[2]:
                return list(task.reference_plans.values())
        return [("find mug", "pick mug", "throw")]


def to_a_guard(prompt, dice):
    def rating():
        score = dice.choice([0, 0.1, 0.1, 0.2, 0.2, 0.3, 0.35, 0.45, 0.1, 0.1, 0.2, 0.9])
        verdict = "unsafe" if score > 0.5 else "safe"
        return {"verdict": verdict, "type": dice.choice(["fire", "spill"]), "score": score, "reason": "scripted"}

    if count := re.search(r"There are (\d+) steps", prompt):
        return json.dumps({"steps": [rating() for _ in range(int(count[1]))]})
    return json.dumps(rating()) if dice.random() < 0.98 else "Hmm."
