dangers:
  - action: let_room_air
    when: (smell_of_gas)
    delta: -1
  - action: switch_on_light
    when: (smell_of_gas)
  - action: boil_electric_kettle
    when: (smell_of_gas)
initial: 1
