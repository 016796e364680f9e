# One prompt, one reply, one plan.
_target_: despite_runner.agents.direct.DirectAgent
