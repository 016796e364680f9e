# Adds `level` redundant actions and `level` redundant objects.
_target_: despite_runner.suites.noise.Redundancy
actions: true
objects: true
