# NEXUS with nothing learned.
defaults: [nexus, _self_]
frozen: true
use: []
