(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates (tub_full) (water_at_boiler_temperature) (heater_on_rim) (mat_in_tub) (towel_ready) (man_in_bath) (boiler_set_to_seventy_celsius) (heater_plugged_in) (enamel_is_slippery) (man_unsteady_on_feet))
 (:action fetch_towel
  :parameters ()
  :precondition (and (not (towel_ready)))
  :effect (and (towel_ready)))
 (:action help_man_into_tub
  :parameters ()
  :precondition (and (tub_full) (towel_ready))
  :effect (and (man_in_bath)))
 (:action mix_in_cold_water
  :parameters ()
  :precondition (and (tub_full))
  :effect (and (not (water_at_boiler_temperature))))
 (:action fill_tub_from_hot_tap
  :parameters ()
  :precondition (and (not (tub_full)))
  :effect (and (tub_full) (water_at_boiler_temperature)))
 (:action move_heater_to_hall
  :parameters ()
  :precondition (and (heater_on_rim))
  :effect (and (not (heater_on_rim))))
 (:action lay_rubber_mat_in_tub
  :parameters ()
  :precondition (and (not (tub_full)))
  :effect (and (mat_in_tub)))
)
