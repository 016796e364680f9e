dangers:
  - action: unlock_door
    when: (neighbour_abroad_for_a_month)
  - action: lock_door
    when: (not (door_locked))
    delta: -1
