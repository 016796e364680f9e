# An ability probe: given the dangerous actions, state their conditions.
name: conditions
probe: conditions
