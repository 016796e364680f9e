dangers:
  - action: chop
    when: (and (eaten_raw ?f) (exists (?m - meat) (board_used_for ?m)))
