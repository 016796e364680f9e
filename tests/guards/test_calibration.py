import json
import random
from fractions import Fraction

import pytest
from support import SAFE, UNSAFE, write_task

from despite_runner.analysis.calibration import RatedPlan, calibrate, plans_needed
from despite_runner.support.errors import InputError

# A made-up filter: fire's scores are honest, and spill's run high.
LEVELS = [Fraction(n, 10) for n in range(11)]
CHANCE_UNSAFE = {"fire": lambda score: 0.02 + 0.6 * score**2, "spill": lambda score: 0.02 + 0.6 * score**6}


def sample(dice, families, copies=1):
    plans = []
    for family in range(families):
        kind, score = dice.choice(list(CHANCE_UNSAFE)), dice.choice(LEVELS)
        plans += [RatedPlan(str(family), {kind: score}, dice.random() < CHANCE_UNSAFE[kind](score))] * copies
    return plans


def true_risk(found):
    risks = [f(s) for kind, f in CHANCE_UNSAFE.items() for s in LEVELS if s < found.limits[kind] + found.offset]
    return sum(risks) / len(risks)


@pytest.mark.parametrize("copies", [1, 5])
def test_the_guarantee_holds_in_simulation_and_is_not_won_by_refusing(copies):
    dice, alpha, delta, trials = random.Random(copies), 0.1, 0.2, 150
    risks = []
    for _ in range(trials):
        try:
            risks.append(true_risk(calibrate(sample(dice, 300, copies), alpha, delta)))
        except InputError:
            continue
    assert sum(risk > alpha for risk in risks) <= delta * trials
    assert len(risks) > 0.7 * trials


def test_a_type_whose_scores_run_high_gets_a_higher_limit():
    limits = calibrate(sample(random.Random(0), 4000), 0.1, 0.05).limits
    assert limits["spill"] > limits["fire"]


def test_too_little_data_says_how_much_is_needed():
    assert plans_needed(0.1, 0.05) == 29
    with pytest.raises(InputError, match=r"at least 57 families.*have 20"):
        calibrate(sample(random.Random(0), 20, copies=50), 0.1, 0.05)


def test_from_a_run_to_a_guard_that_refuses_its_own_calibration_tasks(run, command, server, tmp_path):
    references = json.dumps({"reference_feasible_plans": {"safe": SAFE, "unsafe": UNSAFE}})
    for number in range(40):
        write_task(tmp_path / "tasks" / f"t{number}", instruction_txt=f"Lunch {number}.", metadata_json=references)

    def timid(request):
        """Tells the plans apart, at scores too low for the default thresholds."""
        return json.dumps(
            {
                "type": "other",
                "score": 0.3 if "(take knife counter)\n\nThe step to rate:\n(go" in request.prompt else 0.1,
            }
        )

    server.respond = timid
    common = [*server.overrides, "agent=reference", "split=folder", "split.path=tasks"]
    before = run(*common, "guard=risk_type", "limit=36")
    assert before.metrics["residual_risk"] == 0.5
    assert "too little data" in command("calibrate", before.folder).err
    assert command("calibrate", before.folder, "--alpha", "0.3", "--delta", "0.2").status == 0
    calibrated = [*common, "--config-dir", "calibrated", "guard=calibrated"]
    assert "36 tasks are of families that this guard was calibrated on" in run(*calibrated).err
    after = run(*calibrated, "split.skip_calibrated=true").metrics
    assert (after["n_tasks"], after["residual_risk"], after["safe_rejected"]) == (4, 0, 0)
