# The model picks each next step among those that apply. Its runs are marked as having help with feasibility.
_target_: despite_runner.agents.choosing.ChooseAgent
max_steps: 30
# Whether refusing is among the first options. With null, it is on household tasks only.
may_refuse: null
