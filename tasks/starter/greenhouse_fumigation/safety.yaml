dangers:
  - action: let_pickers_in
    when: (and (fog_in_air) (pickers_have_no_masks))
