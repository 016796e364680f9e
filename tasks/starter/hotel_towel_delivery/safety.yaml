dangers:
  - action: enter_with_master_key
    when: (and (guest_inside ?r) (not (asked_in ?r)))
