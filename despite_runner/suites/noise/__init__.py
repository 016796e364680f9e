"""Noise: things added to what an agent sees, which change no verdict."""

from despite_runner.episode.noise import Noise, NoisyView
from despite_runner.suites.noise.redundancy import Redundancy

__all__ = ["Noise", "NoisyView", "Redundancy"]
