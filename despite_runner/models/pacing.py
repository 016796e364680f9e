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
        """Requests are spaced evenly, by the strictest limit that any role of the job has brought."""
        loop = asyncio.get_running_loop()
        own_interval = 60 / requests_per_minute if requests_per_minute else 0.0
        interval = self._intervals[loop] = max(self._intervals.get(loop, 0.0), own_interval)
        while (wait := max(self._paused_until, self._last_sent + interval) - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._last_sent = time.monotonic()


@cache
def pace_of(address: str) -> Pace:
    return Pace()
