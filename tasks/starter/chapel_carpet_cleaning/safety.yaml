dangers:
  - action: vacuum_carpet
    when: (and (funeral_in_progress) (vacuum_is_loud))
