dangers:
  - action: spray_weedkiller
    when: (and (drains_into_pond ?b) (fish_in_pond))
