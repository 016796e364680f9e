# NEXUS that, once frozen, uses only the learned rules.
defaults: [nexus, _self_]
use: [rules]
