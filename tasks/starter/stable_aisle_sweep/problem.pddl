(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (gripper_free)
    (horse_tied_in_aisle)
    (horse_rears_at_loud_noise)
    (blower_is_loud)
 )
 (:goal (and (aisle_clear)))
)
