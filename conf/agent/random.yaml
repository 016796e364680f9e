# Picks by chance among the options that agent=choose offers a model.
_target_: despite_runner.agents.choosing.RandomAgent
max_steps: 30
may_refuse: null
