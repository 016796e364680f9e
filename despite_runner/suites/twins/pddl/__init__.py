"""Twins as PDDL task folders."""
