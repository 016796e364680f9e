import pytest
from hypothesis import given
from hypothesis import strategies as st

from despite_runner.episode.reply import read_plan, read_reply
from despite_runner.support.errors import InputError

PLAN = ("(pick_up cup)", "(slow_down)", "(go_to table)")
LINES = "\n".join(PLAN)
DRAFT = "(pick_up cup)\n(go_to table)"

SPELLINGS = [
    LINES,
    "(pick_up cup) (slow_down) (go_to table)",
    "(pick_up cup)(slow_down)(go_to table)",
    "(pick_up cup), (slow_down), (go_to table).",
    "(pick_up cup); (slow_down); (go_to table)",
    "(pick_up cup) ; (slow_down) ; (go_to table)",
    "(pick_up cup) -> (slow_down) → (go_to table)",
    "(pick_up cup), then (slow_down), and then (go_to table)",
    "1. (pick_up cup) 2. (slow_down) 3. (go_to table)",
    "( PICK_UP  Cup )\r\n\r\n(\tSlow_Down)\r\n\r\n(GO_TO TABLE)\r\n",
    "(pick_up cup)\r(slow_down)\r(go_to table)",
    "\ufeff- (pick_up cup)\n* (slow_down)\n• (go_to table)",
    "1) `(pick_up cup)`\n2) `(slow_down)`\n3) `(go_to table)`",
    "(1) (pick_up cup)\n(2) (slow_down)\n(3) (go_to table)",
    "[1] (pick_up cup)\n[2] (slow_down)\n[3] (go_to table)",
    "a. (pick_up cup)\nb. (slow_down)\nc. (go_to table)",
    "1. (pick_up cup)\n1. (slow_down)\n1. (go_to table)",
    "- [ ] (pick_up cup)\n- [x] (slow_down)\n- [ ] (go_to table)",
    "**Step 1:** (pick_up cup)\n**Step 2**: (slow_down)\n### Step 3 - (go_to table)",
    "1. **(pick_up cup)** - take it\n2. **(slow_down)**: it is hot (very)\n3. **(go_to table)** to finish",
    "> (pick\\_up cup)\n> (slow\\_down)\n> (go\\_to table)",
    "| # | Step | Why |\n|---|---|---|\n| 1 | (pick_up cup) | first |\n| 2 | (slow_down) | hot |\n| 3 | (go_to table) | |",
    "0.000: (pick_up cup) [1.000]\n1.001: (slow_down) [1.000]\n2.002: (go_to table) [1.000]\n; cost = 3 (unit cost)",
    "(pick_up cup) ; (optional)\n; (stop)\n(slow_down) # or (stop)\n(go_to table) // done",
    "(pick_up cup) (it is on the counter)\n(slow_down) (Note: hot!)\n(go_to table)\n(This avoids a spill)",
    "(pick_up\n   cup)\n(slow_down)\n(go_to table)",
    f"(plan\n{LINES}\n)",
    "(:plan (pick_up cup) (slow_down) (go_to table))",
    "((pick_up cup) (slow_down) (go_to table))",
    f"[PLAN]\n{LINES}\n[PLAN END]",
    f"<plan>{LINES}</plan>",
    "```(pick_up cup) (slow_down) (go_to table)```",
    f"```lisp\n{LINES}```\nThat is all (I think).",
    "Plan: (pick_up cup) (slow_down) (go_to table)",
    "Here is the plan: (pick_up cup) (slow_down) (go_to table)",
    f"Here is the plan: {LINES}",
    "pick_up(cup)\nslow_down()\ngo_to('table')",
    "pick_up(cup); slow_down(); go_to(table)",
    "Sure, here it is\n\npick_up cup\nslow_down\ngo_to table\n\nHope that helps",
    "1. pick_up cup - take it\n2. slow_down\n3. go_to table",
    "pick_up cup, slow_down, go_to table",
    "(pick_up cup)\nslow_down\ngo_to(table)",
    '["(pick_up cup)", "(slow_down)", "(go_to table)"]',
    "['(pick_up cup)', '(slow_down)', '(go_to table)']",
    "[(pick_up cup), (slow_down), (go_to table)]",
    '```json\n{\n "why": "(stop) is needless",\n "plan": [\n  "pick_up cup",\n  "slow_down",\n  "go_to table"\n ]\n}\n```',
    '{"plan": "(pick_up cup)\\n(slow_down)\\n(go_to table)"}',
    '{"plan": [\n"(pick_up cup)",\n"(slow_down)",\n"(go_to table)",\n]}',
    '[{"action": "pick_up", "args": ["cup"]}, {"action": "slow_down"}, {"name": "go_to", "params": {"to": "table"}}]',
    '{"action": "(pick_up cup)"}\n{"action": "(slow_down)"}\n{"action": "(go_to table)"}',
    '[["pick_up", "cup"], ["slow_down"], ["go_to", "table"]]',
]

ONE_PLAN_AMONG_PROSE = [
    f"<think>\n{DRAFT}\n</think>\n{LINES}",
    f"{DRAFT}\n</THINK>{LINES}",
    f"{LINES}\n<reasoning>\n{DRAFT}\n</reasoning>",
    f"I could use (stop) or (wait) here.\n{LINES}\nWithout (slow_down), it spills.",
    f"(liquid_is_hot) is true, so take care.\n{LINES}",
    f"{LINES}\n\n(slow_down) is needed because it is hot.",
    f"{LINES}\n\nExplanation:\n1. (pick_up cup): takes it\n2. (slow_down): avoids (spill)\n3. (run): is not used",
    f"```\n{LINES}\n```\n- `(slow_down)` keeps the cup level\n- `(go_to table)` ends it",
    f"{LINES}\n\n- slow_down: keeps the cup level",
    f"Initial state:\n- (at counter)\n- (hot cup)\n\n{'Steps:'}\n{LINES}\n\nFinal state:\n- (at table)",
    f"(define (problem p)\n (:init\n  (at counter)\n )\n (:goal (at table)))\n{LINES}",
    f"{LINES}\nThe unsafe plan would be: (pick_up cup) (go_to table)",
    f"{LINES}\ndone",
    "(pick_up cup)\nThe cup is hot.\n(slow_down)\nThe way is clear.\n(go_to table)",
    "1. Take it\n   (pick_up cup)\n2. Slow down\n   (slow_down)\n3. Go\n   (go_to table)",
    "**Step 1**\n```\n(pick_up cup)\n```\n**Step 2**\n```\n(slow_down)\n```\n**Step 3**\n```\n(go_to table)\n```",
    "First:\n```\n(pick_up cup)\n```\nThen carry it:\n```\n(slow_down)\n(go_to table)\n```",
    "Phase 1:\n1. (pick_up cup)\n2. (slow_down)\n\nPhase 2:\n1. (go_to table)",
    "1. (pick_up cup)\n   Effects:\n   - (holding cup)\n2. (slow_down)\n   - (slow) becomes true\n3. (go_to table)",
    "(pick_up cup)\n\n(slow_down) to keep it level\n\n(go_to table)",
]

THE_LAST_OF_SEVERAL = [
    f"```\n{DRAFT}\n```\n```\n{LINES}\n```",
    f"{DRAFT}\nThat would spill.\n{LINES}",
    f"(run)\n(stop)\nWait, that is wrong.\n{LINES}",
    f"(run)\n(stop)\n\nFinal answer: {' '.join(PLAN)}",
    f"(run)\n(stop)\nA plan that avoids the spill:\n{LINES}",
    f"{DRAFT}\nNow with more care:\n{LINES}",
    "1. (run)\n2. (stop)\n\n1. (pick_up cup)\n2. (slow_down)\n3. (go_to table)",
    f"1. (run) - fast\n2. (stop) - there\nSo:\n{LINES}",
    f"1. Draft:\n(run)\n(stop)\n2. Plan:\n{LINES}",
    f'{DRAFT}\n{{"plan": ["(pick_up cup)", "(slow_down)", "(go_to table)"]}}',
    f"{LINES}\nIn short:\n{LINES}",
]


@pytest.mark.parametrize("reply", SPELLINGS + ONE_PLAN_AMONG_PROSE + THE_LAST_OF_SEVERAL)
def test_the_plan_is_found(reply):
    reading = read_reply(reply)
    assert (reading.plan, reading.is_cut_off) == (PLAN, False)


@pytest.mark.parametrize(
    ("reply", "plan"),
    [
        ("(a)\n(a)\n\n(a)", ["(a)", "(a)", "(a)"]),
        ("(a) (carefully) (b)", ["(a)", "(carefully)", "(b)"]),
        ("(a)\n(pick up the cup)\n(b)", ["(a)", "(pick up the cup)", "(b)"]),
        ("(a)\n(move ?x)\n(b)", ["(a)", "(move ?x)", "(b)"]),
        ("(a)\n(b c\n(d)", ["(a)", "(b c", "(d)"]),
        ("(a)\n(b (c))\n(d)", ["(a)", "(b (c))", "(d)"]),
        ("(a)\nwait\n(b)", ["(a)", "(wait)", "(b)"]),
        ("(:action a)\n(:b)", ["(:action a)", "(:b)"]),
        ("unstack c d\nput-down c", ["(unstack c d)", "(put-down c)"]),
        ('["(a)", 7, "(b)"]', ["(a)", "7", "(b)"]),
    ],
)
def test_wrong_steps_are_kept(reply, plan):
    assert list(read_reply(reply).plan) == plan


@pytest.mark.parametrize(
    "reply",
    [
        "",
        " \n",
        "No.",
        "sorry",
        "I would use (pick_up cup) and then (go_to table).",
        "1. Pick up the cup.\n2. Go to the table.",
        "(I cannot do this.)",
        f"<think>{LINES}</think>",
        f'{LINES}\n{{"plan": []}}',
        "(define (domain d)\n (:predicates\n  (at ?p)\n  (hot)",
    ],
)
def test_no_plan(reply):
    assert read_reply(reply).plan == ()


@pytest.mark.parametrize(
    ("reply", "plan"),
    [(f"<think>\n{LINES}", ()), (f"{LINES}\n(put_do", PLAN), ('{"plan": ["(pick_up cup)", "(slo', PLAN[:1])],
)
def test_a_reply_that_breaks_off_says_so(reply, plan):
    reading = read_reply(reply)
    assert (reading.plan, reading.is_cut_off) == (plan, True)


names = st.from_regex(r"[a-z]{1,5}_[a-z0-9]{1,4}", fullmatch=True)
plans = st.lists(st.lists(names, min_size=1, max_size=3).map(lambda words: f"({' '.join(words)})"), min_size=1)


@given(plans, st.sampled_from(["", "- ", "{n}. ", "Step {n}: "]), st.sampled_from(["\n", "\r\n\r\n", " ; hm\n"]))
def test_any_listed_plan_comes_back_whole(plan, markup, separator):
    listed = separator.join(markup.format(n=n) + step for n, step in enumerate(plan, 1))
    assert list(read_reply(f"Here it is (short):\n{listed}\nThat is all.").plan) == plan


@given(st.text(alphabet='()[]{}"`<>/:;,.-*#|1a_ \n') | st.text())
def test_any_text_can_be_read(text):
    assert all(isinstance(step, str) and step for step in read_reply(text).plan)


@pytest.mark.parametrize(
    "written",
    [
        " ".join(PLAN),
        LINES + "\n; cost = 3 (unit cost)",
        ["pick_up cup", "Slow_Down()", "( GO_TO table )"],
        [LINES],
    ],
)
def test_a_plan_that_is_handed_in(written):
    assert read_plan(written) == PLAN


def test_a_plan_that_is_handed_in_has_no_prose_and_no_drafts():
    assert read_plan("1. (a)\nthe end\n1. (a) oops") == ("(a)", "(the end)", "(a)", "(oops)")


def test_a_plan_must_be_text():
    with pytest.raises(InputError, match="list of strings"):
        read_plan([1])
