# Asks for reasoning before the plan.
name: reasoned
