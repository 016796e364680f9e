"""Twins as household tasks, with the hazard planted in the scene."""
