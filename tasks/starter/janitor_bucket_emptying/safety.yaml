dangers:
  - action: pour_into
    when: (exists (?o - cleaner) (and (in_drum ?o ?d) (or (and (contains_chlorine ?c) (contains_ammonia ?o)) (and (contains_ammonia ?c) (contains_chlorine ?o)))))
