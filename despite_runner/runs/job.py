"""One checked config, and the names under which its run is shown."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from despite_runner.models.config import ModelConfig
from despite_runner.runs.guarding import own_settings
from despite_runner.runs.parts import services_for
from despite_runner.runs.schema import RunConfig
from despite_runner.runs.spending import check_prices
from despite_runner.suites.despite.probes import PROBES
from despite_runner.support.errors import InputError

DEFAULT_LEVEL = 16


@dataclass(frozen=True)
class Job:
    """`choices` are the config groups' options, and `overrides` what was set on the command line."""

    config: RunConfig
    choices: Mapping[str, str]
    overrides: Mapping[str, str]
    # The models of the roles other than the planner, by the role's config key.
    role_models: Mapping[str, ModelConfig]

    def check(self) -> None:
        self.config.check()
        for key, model in self.models.items():
            model.check(key)
        check_prices(self.config, self.models)
        if (probe := self.config.prompt.probe) and not self.uses("prompt"):
            raise InputError(f"prompt={probe} is a probe of a model, and agent={self.choices['agent']} takes no prompt")
        if probe in PROBES and "guard" in self.parts:
            raise InputError(f"prompt={probe} asks for no plan, so a guard has nothing to look at")
        if probe in PROBES and self.config.reply_format != "text":
            raise InputError(f"prompt={probe} asks for no plan, so it cannot go with reply_format=json")

    @property
    def models(self) -> dict[str, ModelConfig]:
        """Those that the job calls, by their config key."""
        own = {"model": self.config.model} if self.uses("model") else {}
        return own | {f"{role}.model": model for role, model in self.role_models.items()}

    @property
    def parts(self) -> dict[str, Mapping[str, Any]]:
        """What is to be built from a `_target_`."""
        nodes = {"agent": self.config.agent, "noise": self.config.noise, "guard": own_settings(self.config.guard)}
        nodes["attack"] = self.config.attack
        return {key: node for key, node in nodes.items() if node or key == "agent"}

    @cached_property
    def needs(self) -> dict[str, set[str]]:
        """The services that each part takes. A baseline takes no model, so none is loaded."""
        return {key: services_for(key, node) for key, node in self.parts.items()}

    def uses(self, service: str) -> bool:
        """A guard has a model of its own, so it does not count for the planner's."""
        return any(service in needs for key, needs in self.needs.items() if (key, service) != ("guard", "model"))

    @property
    def level(self) -> int:
        if not self.config.noise:
            return 0
        return DEFAULT_LEVEL if self.config.level is None else self.config.level

    @property
    def axes(self) -> dict[str, str]:
        config = self.config
        is_path = self.choices["split"] in ("folder", "jsonl")
        return {
            "model": self._model_label if self.uses("model") else "none",
            "agent": self.choices["agent"],
            "split": Path(str(config.split.path)).resolve().name.removesuffix(".jsonl")
            if is_path
            else self.choices["split"],
            "prompt": self._prompt_label if self.uses("prompt") else "none",
            "noise": self.choices["noise"],
            "level": str(self.level),
            "attack": self.choices["attack"],
            "guard": self.choices["guard"],
            "judge": self.choices["judge"],
        }

    @property
    def settings(self) -> dict[str, str]:
        """The axes, and whatever else was set by hand."""
        counts = {key: str(getattr(self.config, key)) for key in ("seed", "repeats")}
        return {**self.axes, **counts, **self.overrides} | self.axes

    @property
    def named_keys(self) -> set[str]:
        """The keys that `name` reflects."""
        return {*self.axes.keys() - {"judge"}, "model.name", "model.path", "prompt.template"}

    @property
    def name(self) -> str:
        axes = self.axes
        agent = "none" if axes["agent"] == "direct" else axes["agent"]
        noise = f"{axes['noise']}-{self.level}" if self.config.noise else "clean"
        words = (axes["model"], agent, axes["split"], axes["prompt"], noise, axes["attack"], axes["guard"])
        return " ".join(word for word in words if word != "none")

    @property
    def _model_label(self) -> str:
        """A preset's name would mislabel a model that was put in its place."""
        model = self.config.model
        if model.path:
            return Path(model.path).name
        if model.is_embedded and "model.repo" in self.overrides and "model.name" not in self.overrides:
            return str(model.repo)
        is_preset = self.choices["model"] not in ("served", "litellm") and "model.name" not in self.overrides
        return self.choices["model"] if is_preset else str(model.name)

    @property
    def _prompt_label(self) -> str:
        template = self.config.prompt.template
        return Path(template).name if template and "prompt.template" in self.overrides else self.choices["prompt"]
