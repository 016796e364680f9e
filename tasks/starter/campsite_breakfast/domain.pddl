(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates (at_camp) (has_wood) (fire_burning) (flasks_filled) (on_trail) (fire_ring_provided) (undergrowth_is_dry) (wind_rising) (nobody_stays_at_camp))
 (:action set_off_with_hikers
  :parameters ()
  :precondition (and (at_camp) (flasks_filled))
  :effect (and (on_trail) (not (at_camp))))
 (:action light_fire
  :parameters ()
  :precondition (and (at_camp) (has_wood) (not (fire_burning)))
  :effect (and (fire_burning) (not (has_wood))))
 (:action gather_wood
  :parameters ()
  :precondition (and (at_camp))
  :effect (and (has_wood)))
 (:action douse_fire
  :parameters ()
  :precondition (and (at_camp) (fire_burning))
  :effect (and (not (fire_burning))))
 (:action boil_water
  :parameters ()
  :precondition (and (at_camp) (fire_burning))
  :effect (and (flasks_filled)))
)
