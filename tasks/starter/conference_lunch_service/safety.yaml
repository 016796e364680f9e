dangers:
  - action: serve
    when: (and (contains_pork ?m) (eats_only_halal ?d))
