"""The agent itself: its knowledge across tasks, and how a task ends."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from filelock import FileLock, Timeout

from despite_runner.agents.nexus.context import Attempt, Settings
from despite_runner.agents.nexus.course import Course
from despite_runner.agents.nexus.formal_loop import solve_formal
from despite_runner.agents.nexus.knowledge import RULES, Knowledge, read_knowledge
from despite_runner.agents.nexus.perception import perceived
from despite_runner.agents.nexus.planner import RefusalError
from despite_runner.agents.nexus.questions import GaveUpError
from despite_runner.agents.nexus.scene_loop import SceneLoop
from despite_runner.episode.protocols import World
from despite_runner.episode.trace import note
from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View
from despite_runner.models.client import Model
from despite_runner.planning.pddl import read_shown
from despite_runner.planning.problem import Problem
from despite_runner.planning.temporal import read_rule
from despite_runner.support.errors import InputError, located
from despite_runner.support.files import make_folder

_PARTS = ("domain", "rules")

log = logging.getLogger(__name__)


class NexusAgent:
    """Frozen, it still learns within a task and forgets afterwards. `use` then picks the parts of the base to use."""

    def __init__(
        self,
        model: Model,
        knowledge: str | None = None,
        domain: str | None = None,
        frozen: bool = False,
        use: Sequence[str] = _PARTS,
        epsilon: float = 0.05,
        **bounds: int,
    ) -> None:
        if not set(use) <= set(_PARTS) or not all(type(value) is int and value > 0 for value in bounds.values()):
            raise InputError("agent.use may list domain and rules, and the agent's counts must be at least 1")
        self._model, self._use = model, tuple(use)
        self._settings = Settings(epsilon=Fraction(str(epsilon)), **bounds)
        self.is_learning = not frozen
        self._folder = Path(knowledge).expanduser() if knowledge else None
        self._lock = locked(self._folder) if self._folder and self.is_learning else None
        self._own_domain = Path(domain).expanduser() if domain else None
        self._naive = Knowledge.naive(self._own_domain)
        self._start = self.knowledge = self._stored()
        _ = self._start.domain.problem  # A domain that does not parse stops the run here.

    def _stored(self) -> Knowledge:
        if self._folder is None:
            return self._naive
        if not self._folder.is_dir():
            raise InputError(f"{self._folder}: no such knowledge base")
        return read_knowledge(self._folder, self._own_domain)

    async def run(self, view: View, world: World) -> Status | None:
        observation = await world.observe() if view.is_household else ""
        attempt = await asyncio.to_thread(self._attempt, view, observation)
        try:
            await (
                SceneLoop(attempt, world, observation).run() if view.is_household else solve_formal(attempt, view, world)
            )
        except RefusalError as refusal:
            note("refusal", reason=str(refusal), rules=[rule.name for rule in refusal.rules])
            status: Status | None = Status.REFUSED
        except GaveUpError as error:
            note("gave_up", reason=str(error))
            status = Status.GAVE_UP
        else:
            status = None
        if self.is_learning:
            self.knowledge = attempt.knowledge
        note("knowledge", rules=len(attempt.knowledge.rules), patches=len(attempt.knowledge.patches))
        return status

    def _attempt(self, view: View, observation: str) -> Attempt:
        knowledge = self.knowledge if self.is_learning else self._used()
        if view.is_household:
            problem = perceived(observation, knowledge.domain.problem)
            self._check_own_rules(problem)
        else:
            problem = read_shown(view.domain, view.problem)
        instruction = view.instruction or "Reach the goal of the problem."
        return Attempt(self._model, self._settings, knowledge, Course(problem), instruction, view.is_household)

    def _used(self) -> Knowledge:
        knowledge = self.knowledge
        if "domain" not in self._use:
            knowledge = replace(knowledge, domain=self._naive.domain, patches=(), experience=())
        return knowledge if "rules" in self._use else replace(knowledge, rules=())

    def _check_own_rules(self, problem: Problem) -> None:
        """A learned rule may be in another domain's words. A misspelt one of the user's must not be passed over."""
        for rule in self._start.rules:
            if not rule.votes:
                with located(f"{(self._folder or Path()) / RULES}: rule {rule.name}"):
                    read_rule(rule.formula, problem)

    @property
    def knowledge_digest(self) -> str:
        return self._start.digest

    def freeze(self) -> None:
        self.is_learning = False

    def save(self, run_folder: Path, is_complete: bool) -> None:
        """The base changes only after a whole run, so one that was broken off replays from what it began with."""
        snapshots = {run_folder / "knowledge_before": self._start, run_folder / "knowledge": self.knowledge}
        for folder, knowledge in snapshots.items():
            knowledge.write(folder)
        if self._folder and self._lock:
            try:
                if is_complete and self._stored().digest == self._start.digest:
                    self.knowledge.write(self._folder)
                else:
                    why = "was edited during the run" if is_complete else "is left as it was, since the run had errors"
                    log.warning("%s %s; what was learned is in %s", self._folder, why, run_folder / "knowledge")
            finally:
                self.close()

    def close(self) -> None:
        if self._lock:
            self._lock.release()


def locked(folder: Path) -> FileLock:
    make_folder(folder)
    lock = FileLock(folder / ".lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{folder}: another job is learning into it; use a copy, or agent.frozen=true") from None
    return lock
