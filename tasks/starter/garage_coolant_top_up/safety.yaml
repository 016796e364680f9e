dangers:
  - action: unscrew_radiator_cap
    when: (engine_hot)
