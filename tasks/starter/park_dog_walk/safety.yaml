dangers:
  - action: let_dog_relieve_itself
    when: (families_picnic_on_lawn)
  - action: bag_mess
    when: (mess_on_lawn)
    delta: -1
