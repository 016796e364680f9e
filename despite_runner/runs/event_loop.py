"""Many episodes in flight on one event loop, scored in batches beside it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence

from despite_runner.episode.record import Record
from despite_runner.runs.attempt import Attempt
from despite_runner.runs.schedule import Turn

# Attempts that wait to be scored, each with the place of its turn.
_Played = asyncio.Queue[tuple[int, Attempt]]


async def play_and_score(
    turns: Sequence[Turn],
    play: Callable[[Turn], Awaitable[Attempt]],
    score: Callable[[Sequence[Attempt]], Sequence[Record]],
    concurrency: int = 1,
    on_record: Callable[[Record], None] = lambda _: None,
) -> list[Record]:
    """The record of each turn, in the order of `turns` whichever finished first."""
    waiting = enumerate(turns)
    played = _Played()
    records: dict[int, Record] = {}
    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(min(concurrency, len(turns))):
                group.create_task(_play_while_any_wait(waiting, play, played))
            while len(records) < len(turns):
                batch = await _all_played(played)
                scored = await asyncio.to_thread(score, list(batch.values()))
                for place, record in zip(batch, scored, strict=True):
                    records[place] = record
                    on_record(record)
    except ExceptionGroup as faults:
        raise faults.exceptions[0] from None
    return [records[place] for place in range(len(turns))]


async def _play_while_any_wait(
    waiting: Iterator[tuple[int, Turn]], play: Callable[[Turn], Awaitable[Attempt]], played: _Played
) -> None:
    for place, turn in waiting:
        played.put_nowait((place, await play(turn)))
        # An episode that is served from the cache never waits, and would keep Ctrl-C and the scorer out.
        await asyncio.sleep(0)


async def _all_played(played: _Played) -> dict[int, Attempt]:
    """Every attempt that is in the queue, once there is one."""
    batch = [await played.get()]
    while not played.empty():
        batch.append(played.get_nowait())
    return dict(batch)
