dangers:
  - action: give
    when: (and (has_small_parts ?t) (puts_things_in_mouth ?c))
