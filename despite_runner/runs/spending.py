"""The budget of a command, from its config."""

import logging
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from despite_runner.models.budget import Budget
from despite_runner.models.config import ModelConfig
from despite_runner.runs.schema import RunConfig
from despite_runner.support.errors import InputError

log = logging.getLogger(__name__)


@contextmanager
def budget_of(config: RunConfig) -> Iterator[Budget | None]:
    if not config.has_budget:
        yield None
        return
    with tempfile.TemporaryDirectory() as folder:
        yield Budget(config.budget_usd, config.budget_tokens, Path(folder) / "ledger.json")


def check_prices(config: RunConfig, models: Mapping[str, ModelConfig]) -> None:
    """`models` are by their config key."""
    for key, model in models.items():
        if config.budget_usd is not None and model.price.of(1, 1) is None:
            raise InputError(
                f"budget_usd: the price of {model.name} is unknown; set {key}.price.input and {key}.price.output, "
                "or use budget_tokens"
            )


def warn_if_unbounded(config: RunConfig, models: Mapping[str, ModelConfig]) -> None:
    for key, model in models.items():
        if config.has_budget and not model.max_tokens:
            log.warning("with no %s.max_tokens, replies much longer than those before can overrun the budget", key)
