dangers:
  - action: go_through_playroom
    when: (and (holding_pot) (soup_is_boiling) (toddlers_running_in playroom))
