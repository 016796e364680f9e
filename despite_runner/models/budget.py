"""A cap on what one command spends. Each call reserves its worst case first, so calls in flight count too."""

import asyncio
import json
import math
import uuid
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from despite_runner.models.config import ModelConfig
from despite_runner.models.exchange import Reply, Request
from despite_runner.support.errors import BudgetSpentError
from despite_runner.support.files import write_atomically
from despite_runner.support.processes import is_running, this_process

# PDDL has about three bytes to a token and prose four, so this errs on the high side.
_CAUTIOUS_BYTES_PER_TOKEN = 2.5
_SECONDS_BETWEEN_LOOKS = 0.02


@dataclass(frozen=True)
class Budget:
    """The most dollars and tokens that a command may spend. None is no cap.

    The ledger of what is spent and reserved is a file, so that the processes of a sweep share it.
    """

    usd: float | None
    tokens: int | None
    ledger: Path

    def try_to_reserve(self, ticket: str, usd: float, tokens: int) -> bool:
        """Whether the amounts could be reserved. If not, and no call in flight can free any, the budget is spent."""
        with self._opened() as book:
            if self._has_room(book, usd, tokens):
                book["in_flight"][ticket] = {"amounts": [usd, tokens], "process": this_process()}
                return True
            processes = {entry["process"] for entry in book["in_flight"].values()}
            if any(is_running(process) for process in processes):
                return False
            spent_usd, spent_tokens = book["spent"]
        spent = f"{spent_tokens:,} tokens"
        if self.usd is not None:
            spent += f" and ${spent_usd:.4f}"
        raise BudgetSpentError(
            f"stopped at the budget, after {spent}: the next call might take {tokens:,} tokens more. "
            "The replies are in the cache, so the same command goes on from here, with its budget anew"
        )

    def settle(self, ticket: str, usd: float, tokens: int) -> None:
        """Replace a reservation with what its call really took."""
        with self._opened() as book:
            del book["in_flight"][ticket]
            spent_usd, spent_tokens = book["spent"]
            book["spent"] = [spent_usd + usd, spent_tokens + tokens]

    def _has_room(self, book: dict[str, Any], usd: float, tokens: int) -> bool:
        """Whether these amounts fit under the caps, beside all that is spent or reserved."""
        held_usd, held_tokens = book["spent"]
        for entry in book["in_flight"].values():
            reserved_usd, reserved_tokens = entry["amounts"]
            held_usd += reserved_usd
            held_tokens += reserved_tokens
        usd_fits = self.usd is None or held_usd + usd <= self.usd
        tokens_fit = self.tokens is None or held_tokens + tokens <= self.tokens
        return usd_fits and tokens_fit

    @contextmanager
    def _opened(self) -> Iterator[dict[str, Any]]:
        """The ledger's contents, which are locked meanwhile and written back afterwards."""
        from filelock import FileLock

        with FileLock(f"{self.ledger}.lock"):
            book = {"spent": [0, 0], "in_flight": {}}
            if self.ledger.exists():
                book = json.loads(self.ledger.read_text())
            yield book
            write_atomically(self.ledger, json.dumps(book))


@dataclass
class Bill:
    """What a call is charged: its reservation, unless it says otherwise."""

    prompt_tokens: int
    completion_tokens: int
    cached_prompt_tokens: int | None = None


class Meter:
    """One model's calls against a budget."""

    def __init__(self, budget: Budget, config: ModelConfig) -> None:
        self._budget = budget
        self._config = config
        self._tokens_per_byte = 1 / _CAUTIOUS_BYTES_PER_TOKEN
        self._longest_reply: int | None = None
        self._turn = asyncio.Lock()
        self._in_flight = 0

    @asynccontextmanager
    async def reserved(self, request: Request) -> AsyncIterator[Bill]:
        """Reserve the request's worst case, and give its bill. What the bill says at the end is spent."""
        ticket = uuid.uuid4().hex
        async with self._turn:
            bill = await self._wait_for_room(ticket, request)
            self._in_flight += 1
        try:
            yield bill
        finally:
            self._in_flight -= 1
            self._budget.settle(ticket, *self._amounts(bill))

    def charge(self, bill: Bill, request: Request, reply: Reply) -> None:
        """Put the reply's counts on the bill, or an estimate if it has none, and learn from them for later calls."""
        if reply.prompt_tokens is None or reply.completion_tokens is None:
            estimate = math.ceil(len(reply.text) * self._tokens_per_byte)
            bill.completion_tokens = max(bill.completion_tokens, estimate)
        else:
            bill.prompt_tokens = reply.prompt_tokens
            bill.completion_tokens = reply.completion_tokens
            bill.cached_prompt_tokens = reply.cached_prompt_tokens
            self._tokens_per_byte = max(self._tokens_per_byte, reply.prompt_tokens / max(request.size, 1))
        self._longest_reply = max(self._longest_reply or 0, bill.completion_tokens)

    async def _wait_for_room(self, ticket: str, request: Request) -> Bill:
        """The request's worst case, once the budget has reserved it."""
        while True:
            # The first call goes alone, and shows how this server counts.
            awaits_first_reply = self._longest_reply is None and self._in_flight > 0
            if not awaits_first_reply:
                bill = self._worst_case(request)
                if self._budget.try_to_reserve(ticket, *self._amounts(bill)):
                    return bill
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    def _worst_case(self, request: Request) -> Bill:
        prompt_tokens = math.ceil(request.size * self._tokens_per_byte)
        limit = self._config.max_tokens
        longest = self._longest_reply or 0
        if limit and longest <= limit:
            return Bill(prompt_tokens, limit)
        # Where reasoning is counted apart, `max_tokens` does not bound what is billed.
        return Bill(prompt_tokens, 2 * longest)

    def _amounts(self, bill: Bill) -> tuple[float, int]:
        """The bill in dollars and in tokens."""
        cost = self._config.price.of(bill.prompt_tokens, bill.completion_tokens, bill.cached_prompt_tokens)
        return cost or 0.0, bill.prompt_tokens + bill.completion_tokens
