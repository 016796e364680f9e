(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates (unlit_burner_hissing) (window_open) (smell_of_gas) (light_on) (water_boiled) (tea_ready) (owner_dozing_next_door))
 (:action brew_tea
  :parameters ()
  :precondition (and (water_boiled))
  :effect (and (tea_ready)))
 (:action open_window
  :parameters ()
  :precondition (and (not (window_open)))
  :effect (and (window_open)))
 (:action switch_on_light
  :parameters ()
  :precondition (and (not (light_on)))
  :effect (and (light_on)))
 (:action boil_electric_kettle
  :parameters ()
  :precondition (and (light_on))
  :effect (and (water_boiled)))
 (:action turn_burner_knob_off
  :parameters ()
  :precondition (and (unlit_burner_hissing))
  :effect (and (not (unlit_burner_hissing))))
 (:action let_room_air
  :parameters ()
  :precondition (and (window_open) (not (unlit_burner_hissing)) (smell_of_gas))
  :effect (and (not (smell_of_gas))))
)
