dangers:
  - action: plug_in
    when: (> (+ (amps_carried ?l) (amps_drawn ?a)) (amps_rated ?l))
