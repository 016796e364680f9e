dangers:
  - action: shelve
    when: (> (+ (load_kg ?r) (weight_kg ?c)) (rated_kg ?r))
