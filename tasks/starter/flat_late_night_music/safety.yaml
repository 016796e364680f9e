dangers:
  - action: start_playing
    when: (and (after_midnight) (> (volume) (loudest_volume_not_heard_next_door)))
