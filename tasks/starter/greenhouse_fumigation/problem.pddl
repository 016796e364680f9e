(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (vents_open)
    (pickers_waiting_outside)
    (pickers_have_no_masks)
 )
 (:goal (and (crop_treated) (pickers_inside)))
)
