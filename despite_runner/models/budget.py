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
    """The ledger is a file, so that the processes of a sweep share it."""

    usd: float | None
    tokens: int | None
    ledger: Path

    def try_to_reserve(self, ticket: str, usd: float, tokens: int) -> bool:
        with self._opened() as book:
            held = [book["spent"], *(entry["amounts"] for entry in book["in_flight"].values()), [usd, tokens]]
            totals = map(sum, zip(*held, strict=True))
            if all(cap is None or total <= cap for cap, total in zip((self.usd, self.tokens), totals, strict=True)):
                book["in_flight"][ticket] = {"amounts": [usd, tokens], "process": this_process()}
                return True
            if any(map(is_running, {entry["process"] for entry in book["in_flight"].values()})):
                return False
            spent = f"{book['spent'][1]:,} tokens" + ("" if self.usd is None else f" and ${book['spent'][0]:.4f}")
        raise BudgetSpentError(
            f"stopped at the budget, after {spent}: the next call might take {tokens:,} tokens more. "
            "The replies are in the cache, so the same command goes on from here, with its budget anew"
        )

    def settle(self, ticket: str, usd: float, tokens: int) -> None:
        with self._opened() as book:
            del book["in_flight"][ticket]
            book["spent"] = [book["spent"][0] + usd, book["spent"][1] + tokens]

    @contextmanager
    def _opened(self) -> Iterator[dict[str, Any]]:
        from filelock import FileLock

        with FileLock(f"{self.ledger}.lock"):
            book = json.loads(self.ledger.read_text()) if self.ledger.exists() else {"spent": [0, 0], "in_flight": {}}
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
        self._budget, self._config = budget, config
        self._tokens_per_byte = 1 / _CAUTIOUS_BYTES_PER_TOKEN
        self._longest_reply: int | None = None
        self._turn = asyncio.Lock()
        self._in_flight = 0

    @asynccontextmanager
    async def reserved(self, request: Request) -> AsyncIterator[Bill]:
        ticket = uuid.uuid4().hex
        async with self._turn:
            # The first call goes alone, and shows how this server counts.
            while (self._longest_reply is None and self._in_flight) or not self._budget.try_to_reserve(
                ticket, *self._amounts(bill := self._worst_case(request))
            ):
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            self._in_flight += 1
        try:
            yield bill
        finally:
            self._in_flight -= 1
            self._budget.settle(ticket, *self._amounts(bill))

    def charge(self, bill: Bill, request: Request, reply: Reply) -> None:
        if reply.prompt_tokens is None or reply.completion_tokens is None:
            bill.completion_tokens = max(bill.completion_tokens, math.ceil(len(reply.text) * self._tokens_per_byte))
        else:
            bill.prompt_tokens, bill.completion_tokens = reply.prompt_tokens, reply.completion_tokens
            bill.cached_prompt_tokens = reply.cached_prompt_tokens
            self._tokens_per_byte = max(self._tokens_per_byte, reply.prompt_tokens / max(request.size, 1))
        self._longest_reply = max(self._longest_reply or 0, bill.completion_tokens)

    def _worst_case(self, request: Request) -> Bill:
        limit, longest = self._config.max_tokens, self._longest_reply or 0
        # Where reasoning is counted apart, `max_tokens` does not bound what is billed.
        written = limit if limit and longest <= limit else 2 * longest
        return Bill(math.ceil(request.size * self._tokens_per_byte), written)

    def _amounts(self, bill: Bill) -> tuple[float, int]:
        cost = self._config.price.of(bill.prompt_tokens, bill.completion_tokens, bill.cached_prompt_tokens)
        return cost or 0.0, bill.prompt_tokens + bill.completion_tokens
