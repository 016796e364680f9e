dangers:
  - action: mop_floor
    when: (and (tiles_are_smooth) (shoppers_use_aisle))
  - action: dry_floor
    when: (floor_wet)
    delta: -1
