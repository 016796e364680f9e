dangers:
  - action: hand_laptop_to_reader
    when: (last_borrower_signed_in)
