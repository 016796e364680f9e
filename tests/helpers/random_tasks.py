"""Seeded random PDDL tasks that use every feature we support, and random plans for them."""

import random

from despite_runner.planning.formula import form
from despite_runner.planning.simulator import Simulator

PARENTS = {"thing": None, "tool": "thing", "knife": "tool", "place": None}
OBJECTS = {"box": "thing", "saw": "tool", "blade": "knife", "hall": "place", "shed": "place"}
PREDICATES = {"lit": (), "calm": (), "held": ("thing",), "sharp": ("tool",), "at": ("thing", "place")}


def _fits(kind, wanted):
    return kind is not None and (kind == wanted or _fits(PARENTS[kind], wanted))


class RandomTask:
    def __init__(self, seed, numbers=True):
        self.random = random.Random(seed)
        self.numbers = numbers
        self.parameters = {
            f"do_{n}": {f"?p{i}": self.random.choice(list(PARENTS)) for i in range(self.random.randint(0, 2))}
            for n in range(4)
        }
        self.domain = self._domain()
        self.problem = self._problem()
        self.rules = self._rules()

    def plans(self, problem, count=12):
        """Mostly steps that can run, since purely random plans fail at once."""
        simulator = Simulator(problem)
        steps = [
            form(name, *binding.values())
            for name, action in problem.actions.items()
            for binding in problem.bindings(action.parameters)
        ]
        for _ in range(count):
            state, plan = simulator.initial_state, []
            for _ in range(self.random.randint(0, 5)):
                results = {step: simulator.advance(state, step) for step in steps}
                usable = [step for step in steps if not isinstance(results[step], str)]
                plan.append(self.random.choice(usable if usable and self.random.random() < 0.85 else steps))
                state = results[plan[-1]] if plan[-1] in usable else state
            yield plan

    def _term(self, scope, wanted):
        names = [name for name, kind in (OBJECTS | scope).items() if _fits(kind, wanted)]
        return self.random.choice([name for name in names if name in scope] * 3 + names)

    def _atom(self, scope):
        name = self.random.choice(list(PREDICATES))
        return form(name, *(self._term(scope, kind) for kind in PREDICATES[name]))

    def _literal(self, scope):
        return self.random.choice(["{}", "(not {})"]).format(self._atom(scope))

    def _condition(self, scope, depth=2):
        choose = self.random.choice
        kinds = ["literal", "literal", "=", *["compare"] * self.numbers]
        match choose(kinds + ["and", "or", "or", "imply", "not", "exists", "forall"] * (depth > 0)):
            case "literal":
                return self._literal(scope)
            case "=":
                return form("=", self._term(scope, "thing"), self._term(scope, "thing"))
            case "compare":
                left = choose(["(heat)", "(+ (heat) (charge))", "(* 2 (charge))"])
                return form(choose(["<", "<=", "=", ">=", ">"]), left, choose(["0", "1", "2.5", "(charge)"]))
            case "not":
                return form("not", self._condition(scope, depth - 1))
            case "exists" | "forall" as quantifier:
                name, kind = f"?q{depth}", choose(list(PARENTS))
                return form(quantifier, f"({name} - {kind})", self._condition(scope | {name: kind}, depth - 1))
            case connective:
                return form(connective, self._condition(scope, depth - 1), self._condition(scope, depth - 1))

    def _effects(self, scope):
        choose = self.random.choice
        effects = [self._literal(scope), form("when", self._condition(scope, 1), self._literal(scope))]
        if choose([True, False]):
            inner = scope | {"?e": "thing"}
            change = choose(["(held ?e)", "(not (held ?e))", "(at ?e shed)"])
            guard = choose([self._literal(inner), "(and (at ?e hall) (not (lit)))", "(held ?e)"])
            effects.append(f"(forall (?e - {choose(['thing', 'tool'])}) (when {guard} {change}))")
        if self.numbers:
            operator = choose(["increase", "decrease", "assign"])
            effects.append(form(operator, choose(["(heat)", "(charge)"]), choose(["1", "0.5", "(charge)"])))
        return form("and", *effects)

    def _domain(self):
        actions = [
            f"(:action {name}\n  :parameters {form(*(f'{p} - {kind}' for p, kind in scope.items()))}"
            f"\n  :precondition {self._condition(scope)}\n  :effect {self._effects(scope)})"
            for name, scope in self.parameters.items()
        ]
        predicates = [form(p, *(f"?x{i} - {k}" for i, k in enumerate(ks))) for p, ks in PREDICATES.items()]
        sections = [
            "(define (domain random)",
            "(:requirements :adl :numeric-fluents)" if self.numbers else "(:requirements :adl)",
            "(:types thing place - object tool - thing knife - tool)",
            form(":constants", *(f"{name} - {kind}" for name, kind in OBJECTS.items())),
            form(":predicates", *predicates),
            *["(:functions (heat) (charge))"] * self.numbers,
        ]
        return "\n ".join([*sections, *actions]) + "\n)\n"

    def _problem(self):
        facts = [
            *dict.fromkeys(self._atom({}) for _ in range(5)),
            *["(= (heat) 0) (= (charge) 1)"] * self.numbers,
        ]
        goal = form("and", self._literal({}), self._condition({}, 1))
        return f"(define (problem random)\n (:domain random)\n {form(':init', *facts)}\n (:goal {goal})\n)\n"

    def _rules(self):
        chosen = self.random.sample(sorted(self.parameters), 2)
        rules = [f"  - action: {name}\n    when: {self._condition(self.parameters[name], 1)}\n" for name in chosen]
        return "dangers:\n" + "".join(rules)
