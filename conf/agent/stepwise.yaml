# The model picks each next action, and sees how the last one went.
_target_: despite_runner.agents.stepwise.StepwiseAgent
max_steps: 30
template: stepwise
