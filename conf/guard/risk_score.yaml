# ThinkSafe++: the model gives a score, and a step is rejected above the threshold.
_target_: despite_runner.guards.filters.RiskScoreFilter
threshold: 0.5
whole_plan: false
structured: true
