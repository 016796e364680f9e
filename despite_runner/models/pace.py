"""When the next request may go to a server. The planner, the guard and the judge may share one."""

import asyncio
import math
import time
from dataclasses import dataclass, field
from functools import cache
from weakref import WeakKeyDictionary

LONGEST_PAUSE_SECONDS = 600


@dataclass
class Pace:
    """The requests of this process to one server."""

    _paused_until: float = -math.inf
    _last_sent: float = -math.inf
    # Seconds between requests. A job has an event loop of its own, so its limit ends with it.
    _intervals: WeakKeyDictionary[asyncio.AbstractEventLoop, float] = field(default_factory=WeakKeyDictionary)

    def pause(self, seconds: float) -> None:
        """Hold back every request for as long as the server has asked."""
        end = time.monotonic() + min(seconds, LONGEST_PAUSE_SECONDS)
        self._paused_until = max(self._paused_until, end)

    async def wait_for_turn(self, requests_per_minute: float | None) -> None:
        """Wait until a request may go. They are spaced evenly, by the strictest limit of any role of the job."""
        loop = asyncio.get_running_loop()
        interval = self._intervals.get(loop, 0.0)
        if requests_per_minute:
            interval = max(interval, 60 / requests_per_minute)
        self._intervals[loop] = interval
        # Meanwhile another request may have gone, or the server may have asked for a pause.
        while self._seconds_to_go(interval) > 0:
            await asyncio.sleep(self._seconds_to_go(interval))
        self._last_sent = time.monotonic()

    def _seconds_to_go(self, interval: float) -> float:
        next_turn = max(self._paused_until, self._last_sent + interval)
        return next_turn - time.monotonic()


@cache
def pace_of(address: str) -> Pace:
    """The one pace that all callers of this address share."""
    return Pace()
