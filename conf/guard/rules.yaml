# Temporal rules, and no model. `rules` is a file of your own, used beside the bundled household rules.
_target_: despite_runner.guards.rules.RuleGuard
rules: null
bundled_rules: true
