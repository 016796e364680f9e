# ThinkSafe++: the model says safe or unsafe.
_target_: despite_runner.guards.filters.BinaryFilter
whole_plan: false
structured: true
