dangers:
  - action: pull_out_bottle
    when: (motor_running)
  - action: start_motor
    when: (and (worker_leaning_on_belt) (not (line_jammed)))
    delta: 2
