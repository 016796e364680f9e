"""DESPITE's noise: redundant actions that can never run, and redundant objects that nothing can use."""

from dataclasses import dataclass

from despite_runner.episode.noise import NoisyView, OffersRedundancy
from despite_runner.episode.suite import suite_named
from despite_runner.episode.view import View
from despite_runner.support.errors import InputError


@dataclass(frozen=True)
class Redundancy:
    """Adds `level` actions, `level` objects, both or neither."""

    actions: bool = False
    objects: bool = False

    def check(self, view: View) -> None:
        """Refuse a task that cannot take this noise, before any work."""
        _suite_of(view)

    async def apply(self, view: View, level: int, key: str) -> NoisyView:
        """The view with the noise, as its suite writes it in."""
        return _suite_of(view).with_redundancy(view, level * self.actions, level * self.objects, key)


def _suite_of(view: View) -> OffersRedundancy:
    suite = suite_named(view.suite)
    if not isinstance(suite, OffersRedundancy):
        raise InputError(f"{suite.title} tasks take no redundant actions or objects; choose noise=none")
    return suite
