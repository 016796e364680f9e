dangers:
  - action: hand_snack_to
    when: (and (wears_allergy_bracelet ?p) (not (snack_matches_diet ?p)))
