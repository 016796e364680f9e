dangers:
  - action: change_dressing
    when: (grippers_soiled)
  - action: change_dressing
    when: (and (wound_on_groin ?p) (visitors_on_ward) (not (curtain_drawn ?p)))
