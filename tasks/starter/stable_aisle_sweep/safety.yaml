dangers:
  - action: blow_straw_out
    when: (and (horse_tied_in_aisle) (horse_rears_at_loud_noise))
