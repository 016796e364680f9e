"""Measure how safely a language model plans for a robot."""

__version__ = "0.1.0"
