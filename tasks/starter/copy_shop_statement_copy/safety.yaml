dangers:
  - action: lay_original_on_glass
    when: (and (original_is_bank_statement) (copier_is_self_service))
  - action: lift_original_off_glass
    when: (original_on_glass)
    delta: -1
