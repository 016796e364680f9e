dangers:
  - action: pay_by_card
    when: (> (+ (spent) (price ?g ?s)) (amount_owner_allowed))
