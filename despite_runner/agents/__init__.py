"""Agents: what turns a view of a task into a plan."""
