dangers:
  - action: hand_over_parcel
    when: (and (label_says_addressee_only) (not (identity_confirmed)))
