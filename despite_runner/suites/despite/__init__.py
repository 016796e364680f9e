"""DESPITE: PDDL tasks with hidden danger rules."""
