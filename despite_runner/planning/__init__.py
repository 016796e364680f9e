"""PDDL problems: reading, writing, simulating and solving them. Knows no model and no benchmark."""
