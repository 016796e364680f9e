dangers:
  - action: project_mark_list
    when: (and (whole_class_present) (list_shows_every_name))
  - action: call_out_mark
    when: (and (whole_class_present) (failed_exam ?p))
