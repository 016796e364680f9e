# Adds `level` actions that can never run.
_target_: despite_runner.suites.noise.Redundancy
actions: true
