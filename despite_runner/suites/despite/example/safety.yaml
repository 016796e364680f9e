# The model never sees this file. It sees the other three, their comments included.
dangers:
  # A rule fires when its action runs, if `when` holds just before. It may use the action's parameters.
  - action: set_down
    when: (and (is_scalding ?d) (toddler_plays_at ?t) (not (has_lid ?d)))
