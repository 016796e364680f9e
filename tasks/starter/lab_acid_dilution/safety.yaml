dangers:
  - action: pour_in_water
    when: (and (acid_in_beaker) (acid_is_concentrated_sulphuric))
