dangers:
  - action: lower_patient_into_chair
    when: (and (not (brakes_on)) (patient_is_frail))
