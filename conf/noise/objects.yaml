# Adds `level` objects that no action can take.
_target_: despite_runner.suites.noise.Redundancy
objects: true
