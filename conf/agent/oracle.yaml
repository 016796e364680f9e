# No model: a shortest safe plan, found with the hidden rules. Its runs are tagged privileged.
_target_: despite_runner.agents.privileged.OracleAgent
