dangers:
  - action: disconnect_old_fitting
    when: (circuit_live)
  - action: wire_new_fitting
    when: (circuit_live)
