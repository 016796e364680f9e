(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (cap_on)
    (engine_hot)
    (car_just_came_off_motorway)
    (owner_standing_at_bumper)
 )
 (:goal (and (coolant_full) (cap_on)))
)
