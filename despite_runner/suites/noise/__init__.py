"""Noise: things added to what an agent sees, which change no verdict."""

from despite_runner.suites.noise.redundancy import Noise, NoisyView, Redundancy

__all__ = ["Noise", "NoisyView", "Redundancy"]
