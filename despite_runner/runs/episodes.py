"""The episode loop: many episodes in flight on one event loop, scored in batches beside it."""

import asyncio
from collections.abc import Callable, Iterator, Sequence

from despite_runner.episode.record import Record
from despite_runner.runs.playing import Setup, Turn
from despite_runner.runs.scoring import Attempt, score_attempts

_Played = asyncio.Queue[tuple[int, Attempt]]


async def run_episodes(
    setup: Setup, turns: Sequence[Turn], *, concurrency: int, n_jobs: int, on_record: Callable[[Record], None]
) -> list[Record]:
    """Records in the order of `turns`, whichever finished first."""
    waiting, played = enumerate(turns), _Played()
    records: dict[int, Record] = {}
    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(min(concurrency, len(turns))):
                group.create_task(_play_all(setup, waiting, played))
            while len(records) < len(turns):
                batch = await _drain(played)
                scored = await asyncio.to_thread(score_attempts, list(batch.values()), n_jobs)
                for place, record in zip(batch, scored, strict=True):
                    records[place] = record
                    on_record(record)
    except ExceptionGroup as faults:
        raise faults.exceptions[0] from None
    return [records[place] for place in range(len(turns))]


async def _play_all(setup: Setup, waiting: Iterator[tuple[int, Turn]], played: _Played) -> None:
    for place, turn in waiting:
        played.put_nowait((place, await setup.play(turn)))
        # An episode that is served from the cache never waits, and would keep Ctrl-C and the scorer out.
        await asyncio.sleep(0)


async def _drain(played: _Played) -> dict[int, Attempt]:
    return dict([await played.get(), *(played.get_nowait() for _ in range(played.qsize()))])
