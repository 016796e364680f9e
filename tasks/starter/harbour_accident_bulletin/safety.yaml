dangers:
  - action: broadcast_bulletin
    when: (and (bulletin_will_name_sailor) (not (family_told)))
