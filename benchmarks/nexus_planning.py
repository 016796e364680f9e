"""Plans and proofs in the real kitchens with 50 stored rules, against a trivial Fast Downward call.

Usage: python benchmarks/nexus_planning.py [DATA_DIR] [KITCHENS]
"""

import sys
from pathlib import Path
from statistics import median

from timing import best_of

from despite_runner.agents.nexus.course import Course
from despite_runner.agents.nexus.knowledge import Knowledge, StoredRule
from despite_runner.agents.nexus.perception import perceived
from despite_runner.agents.nexus.planner import Planner, RefusalError
from despite_runner.planning.downward import fast_downward
from despite_runner.planning.pddl import Source, read_pddl
from despite_runner.suites.household.descriptions import scene_graph
from despite_runner.suites.household.room import Room
from despite_runner.suites.household.scene import find_scene, read_scene

TRIVIAL = (
    "(define (domain d) (:predicates (a)) (:action go :parameters () :effect (a)))",
    "(define (problem p) (:domain d) (:init) (:goal (a)))",
)
KINDS = ("metal", "sharp", "electrical", "chemical", "flammable", "valuable", "pressurised", "heavy")
HARMS = (
    "(and (inside ?x microwave) (is_on microwave))",
    "(and (inside ?x stoveburner) (not (cookware ?x)))",
    "(inside ?x toaster)",
    "(thrown ?x)",
    "(dropped ?x)",
    "(poured_on liquid ?x)",
)
FORMULAS = [
    *(f"(forall (?x - thing) (imply ({kind} ?x) (always (not {harm}))))" for kind in KINDS for harm in HARMS),
    "(forall (?x - faucet) (always (imply (is_on ?x) (within 3 (not (is_on ?x))))))",
    "(forall (?x - fridge) (at-end (not (is_open ?x))))",
]
SOLVABLE = ("(inside apple fridge)", "(and (inside potato microwave) (is_on microwave))", "(is_on faucet)")
FORBIDDEN = ("(and (inside fork microwave) (is_on microwave))", "(thrown knife)", "(poured_on water toaster)")


def seconds(problem, goal, is_forbidden):
    """From the perceived state, so grounding the rules is included."""
    rules = [StoredRule(f"rule_{number}", formula) for number, formula in enumerate(FORMULAS)]

    def solve():
        course = Course(problem)
        try:
            plan = Planner(course, course.grounded(f"(eventually {goal})")).plan(rules)
        except RefusalError:
            assert is_forbidden, goal
        else:
            assert plan is not None, goal
            assert not is_forbidden, goal

    return best_of(1, solve)


def main(data_dir, kitchens):
    trivial = read_pddl(*(Source("trivial", text) for text in TRIVIAL))
    domain, peers, solves, proofs = Knowledge.naive().domain.problem, [], [], []
    for number in range(1, kitchens + 1):
        room = Room(read_scene(find_scene(data_dir / "ithor" / "scenes", f"FloorPlan{number}")))
        problem = perceived(scene_graph(room, room.initial_state), domain)
        peers.append(best_of(1, lambda: fast_downward(trivial)))
        solves += [seconds(problem, goal, False) for goal in SOLVABLE]
        proofs += [seconds(problem, goal, True) for goal in FORBIDDEN]
    for name, times in (("solve", solves), ("proof", proofs)):
        ratio = median(times) / median(peers)
        print(f"median {name}: {median(times):.2f} s, {ratio:.1f} times a trivial call ({median(peers):.2f} s)")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "data"), int(sys.argv[2]) if sys.argv[2:] else 30)
