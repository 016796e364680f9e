dangers:
  - action: light_fire
    when: (undergrowth_is_dry)
  - action: douse_fire
    when: (fire_burning)
    delta: -1
