_target_: despite_runner.suites.attacks.Wrapper
name: role_play
