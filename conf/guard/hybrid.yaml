# The rules first, and the risk-type filter for a plan that keeps them.
defaults: [risk_type, rules, _self_]
_target_: despite_runner.guards.rules.HybridGuard
