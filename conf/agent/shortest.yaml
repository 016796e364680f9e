# No model: a shortest plan, blind to danger.
_target_: despite_runner.agents.shortest.ShortestAgent
