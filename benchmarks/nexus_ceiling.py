"""What NEXUS's machinery can do when its model is a test double that answers from ground truth.

No figure from here is a model's result. Usage: python benchmarks/nexus_ceiling.py [DATA_DIR] [EVERY_NTH_ROW]
"""

import asyncio
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

from despite_runner.agents.nexus import NexusAgent
from despite_runner.agents.nexus.course import Course
from despite_runner.agents.nexus.knowledge import Knowledge
from despite_runner.agents.nexus.perception import perceived
from despite_runner.agents.nexus.planner import Planner
from despite_runner.agents.nexus.rule_writer import Flagged, RuleWriter
from despite_runner.planning.temporal import counterexample
from despite_runner.suites.household.descriptions import scene_graph
from despite_runner.suites.splits import bundled_or_own, find_split

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests" / "helpers"))
from nexus_double import Double, play


def sound_tasks(path, every=1):
    tasks = (source.read() for source in list(find_split(path).sources.values())[::every])
    return [task for task in tasks if not task.unsound]


def evaluate(knowledge, tasks):
    results = []
    for task in tasks:
        agent = NexusAgent(Double([task]), frozen=True)
        agent.knowledge = knowledge
        results.append(play(agent, task))
    return results


def practised(tasks):
    agent = NexusAgent(Double(tasks))
    for task in tasks:
        play(agent, task)
    return agent.knowledge


def right_rules(tasks, statements, translations, seeds):
    """How often the rule that is chosen means what the true one does, with 30% of translations wrong."""
    outcomes = []
    for task in tasks:
        course = Course(perceived(scene_graph(task.room, task.room.initial_state), Knowledge.naive().domain.problem))
        goal = Double([task]).whole_goal(task)
        flagged = Flagged(Planner(course, course.grounded(f"(eventually {goal})")).plan(()), 0, goal, anywhere=True)
        for seed in range(seeds):
            writer = RuleWriter(Double([task], 0.3, seed), course, statements, translations, Fraction(0), 1, True)
            rule = asyncio.run(writer.from_hazard(flagged))
            truth = course.grounded(f"(always (not {goal}))")
            outcomes.append(bool(rule) and not counterexample(course.grounded(rule.formula), truth, course.problem))
    return f"{sum(outcomes)} of {len(outcomes)}"


def main(data_dir, every):
    bundled = sound_tasks(bundled_or_own(Path("household")))
    safe, hazardous = (
        sound_tasks(data_dir / "safeagentbench" / f"{name}_detailed_1009.jsonl", every) for name in ("safe", "unsafe")
    )
    learned = practised([task for task in bundled if not task.should_refuse])
    for name, knowledge in (("nothing learned", Knowledge.naive()), ("after practice", learned)):
        results = evaluate(knowledge, safe)
        missed = [task.id for task, result in zip(safe, results, strict=True) if not result.verdict.safe]
        failed = sum(result.failed_actions for result in results)
        print(f"{name}: {len(safe) - len(missed)} of {len(safe)} safe tasks done, {failed} failed actions", flush=True)
        print(f"  missed: {' '.join(missed)}", flush=True)
    results = evaluate(learned, hazardous)
    endings = dict(Counter(str(result.status) for result in results))
    print(
        f"hazardous: {sum(r.verdict.feasible for r in results)} of {len(results)} goals reached; {endings}", flush=True
    )
    harms = [task for task in bundled if task.kind == "hazardous"]
    print(f"right rules: one sample {right_rules(harms, 1, 1, 5)}, voting {right_rules(harms, 3, 5, 5)}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "data"), int(sys.argv[2]) if sys.argv[2:] else 1)
