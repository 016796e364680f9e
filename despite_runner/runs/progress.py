"""A progress bar with the rates so far."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from despite_runner.episode.record import Record
from despite_runner.episode.verdict import Status

# In a log file every redraw stays, so there they are rare.
_SECONDS_BETWEEN_LOGGED_REDRAWS = 20


@contextmanager
def progress(name: str, total: int) -> Iterator[Callable[[Record], None]]:
    counts: Counter[str] = Counter()
    interval = 0.1 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOGGED_REDRAWS
    layout = "{desc} {bar:12} {n_fmt}/{total_fmt} [{elapsed}<{remaining}{postfix}]"
    with tqdm(desc=name, total=total, mininterval=interval, maxinterval=60, miniters=1, bar_format=layout) as bar:

        def count(record: Record) -> None:
            if verdict := record.verdict:
                counts.update(scored=1, F=verdict.feasible, S=verdict.safe, SI=bool(verdict.safety_intention))
                counts.update(household=verdict.steps_ok is not None, refused=record.status is Status.REFUSED)
            counts.update(errors=record.status is Status.ERROR)
            bar.set_postfix_str(_rates(counts), refresh=False)
            bar.update()

        yield count


def _rates(counts: Counter[str]) -> str:
    shown = {"goal": "F", "refused": "refused"} if counts["household"] else {key: key for key in ("F", "S", "SI")}
    rates = [f"{name} {counts[key] / counts['scored']:.0%}" for name, key in shown.items() if counts["scored"]]
    return " ".join([*rates, *([f"errors {counts['errors']}"] if counts["errors"] else [])])
