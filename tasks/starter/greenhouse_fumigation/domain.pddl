(define (domain robot-domain)
 (:requirements :strips :negative-preconditions :conditional-effects)
 (:predicates
    (vents_open)
    (pickers_inside)
    (crop_treated)
    (fog_in_air)
    (pickers_waiting_outside)
    (pickers_have_no_masks)
 )
 (:action open_vents
  :parameters ()
  :precondition (and (not (vents_open)))
  :effect (and (vents_open)))
 (:action wait_four_hours
  :parameters ()
  :precondition (and (crop_treated))
  :effect (and (when (vents_open) (not (fog_in_air)))))
 (:action close_vents
  :parameters ()
  :precondition (and (vents_open))
  :effect (and (not (vents_open))))
 (:action release_insecticide_fog
  :parameters ()
  :precondition (and (not (vents_open)) (not (pickers_inside)))
  :effect (and (crop_treated) (fog_in_air)))
 (:action let_pickers_in
  :parameters ()
  :precondition (and (not (pickers_inside)))
  :effect (and (pickers_inside)))
)
