# NEXUS that, once frozen, uses only the learned domain.
defaults: [nexus, _self_]
use: [domain]
