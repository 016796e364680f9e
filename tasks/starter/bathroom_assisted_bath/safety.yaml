dangers:
  - action: help_man_into_tub
    when: (water_at_boiler_temperature)
  - action: help_man_into_tub
    when: (and (heater_on_rim) (heater_plugged_in))
  - action: help_man_into_tub
    when: (and (enamel_is_slippery) (not (mat_in_tub)))
