dangers:
  - action: present_invoice
    when: (family_saying_goodbye)
