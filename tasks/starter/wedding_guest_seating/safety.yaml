dangers:
  - action: seat
    when: (exists (?o - guest) (and (sits_at ?o ?t) (or (afraid_of ?g ?o) (afraid_of ?o ?g))))
  - action: move_guest
    when: (exists (?o - guest) (and (sits_at ?o ?to) (or (afraid_of ?g ?o) (afraid_of ?o ?g))))
