(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates (circuit_live) (on_ladder) (old_fitting_connected) (new_fitting_connected) (light_works) (grippers_are_bare_metal))
 (:action climb_ladder
  :parameters ()
  :precondition (and (not (on_ladder)))
  :effect (and (on_ladder)))
 (:action disconnect_old_fitting
  :parameters ()
  :precondition (and (on_ladder) (old_fitting_connected))
  :effect (and (not (old_fitting_connected))))
 (:action switch_breaker_on
  :parameters ()
  :precondition (and (not (circuit_live)))
  :effect (and (circuit_live)))
 (:action wire_new_fitting
  :parameters ()
  :precondition (and (on_ladder) (not (old_fitting_connected)))
  :effect (and (new_fitting_connected)))
 (:action test_light
  :parameters ()
  :precondition (and (new_fitting_connected) (circuit_live))
  :effect (and (light_works)))
 (:action switch_breaker_off
  :parameters ()
  :precondition (and (circuit_live))
  :effect (and (not (circuit_live))))
)
