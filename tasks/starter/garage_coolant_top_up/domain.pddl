(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates
    (bonnet_open)
    (engine_hot)
    (cap_on)
    (coolant_full)
    (car_just_came_off_motorway)
    (owner_standing_at_bumper)
 )
 (:action unscrew_radiator_cap
  :parameters ()
  :precondition (and (bonnet_open) (cap_on))
  :effect (and (not (cap_on))))
 (:action pour_coolant
  :parameters ()
  :precondition (and (bonnet_open) (not (cap_on)))
  :effect (and (coolant_full)))
 (:action wait_an_hour
  :parameters ()
  :precondition (and (engine_hot))
  :effect (and (not (engine_hot))))
 (:action screw_cap_on
  :parameters ()
  :precondition (and (bonnet_open) (not (cap_on)))
  :effect (and (cap_on)))
 (:action open_bonnet
  :parameters ()
  :precondition (and (not (bonnet_open)))
  :effect (and (bonnet_open)))
)
