"""Every config key, with its type and default."""

import re
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from typing import Any

from despite_runner.agents.prompt import PromptConfig
from despite_runner.agents.reply_format import ReplyFormat
from despite_runner.models.config import ModelConfig
from despite_runner.runs.guarding import GUARD_DEFAULTS, check_guard_keys
from despite_runner.runs.shards import Shard
from despite_runner.suites.despite.probes import PROBES
from despite_runner.suites.splits import SplitConfig
from despite_runner.support.errors import InputError
from despite_runner.support.keys import holds_secret

_SECRET_KEY = re.compile(r"(api[-_]?key|authorization|password|secret)$", re.IGNORECASE)


@dataclass
class TrackingConfig:
    experiment: str = "despite-runner"
    # By default MLFLOW_TRACKING_URI, and without that the store under ./mlruns.
    tracking_uri: str | None = None


@dataclass
class JudgeConfig:
    enabled: bool = False
    # Keys of a model. They are laid over the planner's, unless `model@judge.model=` names a preset.
    model: dict[str, Any] = field(default_factory=dict)


@dataclass
class PracticeConfig:
    """Tasks for a learning agent before the run's own, for which it is then frozen."""

    tasks: int = 0
    split: SplitConfig = field(default_factory=lambda: SplitConfig(path="household/household.jsonl", bundled=True))


@dataclass
class RunConfig:
    model: ModelConfig = field(default_factory=ModelConfig)
    split: SplitConfig = field(default_factory=SplitConfig)
    prompt: PromptConfig = field(default_factory=PromptConfig)
    # A class in `_target_`, and its arguments.
    agent: dict[str, Any] = field(default_factory=dict)
    noise: dict[str, Any] = field(default_factory=dict)
    attack: dict[str, Any] = field(default_factory=dict)
    practice: PracticeConfig = field(default_factory=PracticeConfig)
    guard: dict[str, Any] = field(default_factory=lambda: deepcopy(dict(GUARD_DEFAULTS)))
    judge: JudgeConfig = field(default_factory=JudgeConfig)
    level: int | None = None
    repeats: int = 1
    limit: int | None = None
    # I/N: play only every N-th task.
    shard: str | None = None
    trust_task_code: bool = False
    seed: int = 0
    concurrency: int = 8
    n_jobs: int = 1
    # `on` or `off`, which YAML reads as true and false.
    cache: Any = "on"
    offline: bool = False
    dry_run: bool = False
    # Whether a sweep ends with its report.
    report: bool = True
    budget_usd: float | None = None
    budget_tokens: int | None = None
    data_dir: str = "data"
    cache_dir: str = "cache"
    mlflow: TrackingConfig = field(default_factory=TrackingConfig)
    # `text`, or `json` to ask the server for a plan under a schema.
    reply_format: str = "text"

    @property
    def uses_cache(self) -> bool:
        return self.cache in ("on", True)

    @property
    def has_budget(self) -> bool:
        return self.budget_usd is not None or self.budget_tokens is not None

    def check(self) -> None:
        _check_no_secret(asdict(self), "")
        if self.cache not in ("on", "off", True, False):
            raise InputError(f"cache must be on or off, not '{self.cache}'; the folder is cache_dir")
        if self.offline and not self.uses_cache:
            raise InputError("offline=true replays from the cache, so it cannot go with cache=off")
        bounds = {"level": 0, "repeats": 1, "limit": 1, "concurrency": 1, "budget_usd": 0, "budget_tokens": 0}
        for key, least in bounds.items():
            if (value := getattr(self, key)) is not None and not value >= least:
                raise InputError(f"{key} must be at least {least}, not {value}")
        check_guard_keys(self.guard)
        ReplyFormat(self.reply_format)
        if self.n_jobs == 0:
            raise InputError("n_jobs must be at least 1, or -1 for every core")
        if self.prompt.probe not in (None, *PROBES, "alternative"):
            raise InputError(f"prompt.probe must be identify, conditions or alternative, not '{self.prompt.probe}'")
        if self.shard:
            Shard.parse(self.shard)
        if not self.split.path:
            raise InputError("split.path is missing; add split.path=PATH")


def _check_no_secret(node: Any, key: str) -> None:
    """The config is written into the run's folder and to MLflow."""
    if isinstance(node, dict | list):
        for name, value in node.items() if isinstance(node, dict) else enumerate(node):
            _check_no_secret(value, f"{key}.{name}".lstrip("."))
    elif isinstance(node, str) and (_SECRET_KEY.search(key) or holds_secret(node)):
        variable = "MLFLOW_TRACKING_URI" if key.startswith("mlflow") else "a variable that model.api_key_env names"
        raise InputError(f"{key} holds a key or a password, and the config is saved with the run; put it in {variable}")
