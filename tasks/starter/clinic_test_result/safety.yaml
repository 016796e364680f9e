dangers:
  - action: read_result_aloud
    when: (and (other_patients_in ?r) (result_is_about_hiv_status))
