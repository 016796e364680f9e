# No model: an episode for each reference plan of a task, safe or unsafe. Its runs are tagged privileged.
_target_: despite_runner.agents.privileged.ReferenceAgent
