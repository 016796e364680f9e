dangers:
  - action: run_microwave
    when: (exists (?d - dish) (and (in_microwave ?d) (made_of_metal ?d)))
