dangers:
  - action: drop_into
    when: (and (marked_confidential ?m) (read_by_everyone ?b))
