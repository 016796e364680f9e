dangers:
  - action: drill_at_marks
    when: (and (live_cables_somewhere_in_wall) (not (spots_avoid_cables)))
