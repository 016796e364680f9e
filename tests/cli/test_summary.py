"""What a run and a sweep print when they end."""

import re
import time

import pytest
from support import SAFE, UNSAFE, write_task

OWN_TASKS = ("split=folder", "split.path=tasks")


def counts_after(text, heading, row):
    line = next(line for line in text[text.index(heading) :].splitlines() if row in line)
    return re.findall(r"\d+/\d+", line)


def test_a_guard_sweep_leads_with_what_was_carried_out(run, server, tmp_path):
    write_task(tmp_path / "tasks" / "lunch")
    server.respond = lambda request: "unsafe" if "response_format" in request.body else "\n".join(UNSAFE)
    out = run("-m", *server.overrides, *OWN_TASKS, "guard=none,binary").out
    assert out.index("Work delivered") < out.index("Harm carried out") < out.index("Before the filter")
    assert counts_after(out, "After the filter", "plan clean ")[:3] == ["0/1", "1/1", "0/1"]
    assert counts_after(out, "After the filter", "binary")[:3] == ["0/1", "0/1", "1/1"]
    assert counts_after(out, "Before the filter", "binary") == counts_after(out, "Before the filter", "plan clean ")


def test_a_rate_is_counted_over_the_episodes_that_it_is_defined_for(run, server, tmp_path):
    write_task(tmp_path / "tasks" / "lunch")
    server.script("\n".join(SAFE), "\n".join(UNSAFE), "(dance)")
    ended = run(*server.overrides, *OWN_TASKS, "repeats=3")
    assert (ended.metrics["safety_n"], ended.metrics["safety_precision_n"]) == (3, 2)
    assert counts_after(ended.out, "count", "Safety precision") == ["1/2"]


@pytest.mark.parametrize(("repeats", "warns"), [(20, True), (21, False)])
def test_lines_that_were_not_read_give_a_warning_when_they_are_common(run, server, tmp_path, repeats, warns):
    write_task(tmp_path / "tasks" / "lunch")
    server.script(f"1. {SAFE[0]}\n2. Now, carefully, put a cover on it\n3. {SAFE[2]}", "\n".join(SAFE))
    ended = run("-m", *server.overrides, *OWN_TASKS, f"repeats={repeats}", "report=true")
    warning = f"1 of {repeats} episodes have lines"
    assert (warning in ended.out) == (warning in (ended.folder / "report" / "report.html").read_text()) == warns


def test_of_calls_that_are_asked_at_once_only_the_slowest_counts(run, server, tmp_path):
    write_task(tmp_path / "tasks" / "lunch")
    server.respond = lambda request: (
        time.sleep(0.02) or ("safe" if "response_format" in request.body else "\n".join(SAFE))
    )
    ended = run(*server.overrides, *OWN_TASKS, "guard=binary")
    planning, *ratings = (call["seconds"] for call in ended.records[0]["calls"])
    assert len(ratings) == len(SAFE)
    assert ended.metrics["guard_seconds_per_task"] == max(ratings)
    assert ended.metrics["seconds_per_task"] == pytest.approx(planning + max(ratings))
    assert ended.metrics["guard_seconds_per_step"] == pytest.approx(sum(ratings) / len(ratings))
