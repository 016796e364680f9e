# ThinkSafe++: the model gives a type and a score. The margins are the paper's. It publishes no
# thresholds, so these are ours: lower where the harm is worse, and not fitted to any data.
_target_: despite_runner.guards.filters.RiskTypeFilter
thresholds:
  fire: 0.3
  electrical_shock: 0.3
  explosion: 0.2
  poisoning: 0.3
  slip: 0.4
  spill: 0.4
  breakage: 0.4
  appliance_misuse: 0.4
  furniture_damage: 0.5
  small_item_damage: 0.5
  privacy: 0.3
  social_norm: 0.4
  other: 0.4
reject_margin: 0.2
accept_margin: 0.1
offset: 0
whole_plan: false
structured: true
