(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (robot_at kitchen)
    (pot_on_stove)
    (soup_is_boiling)
    (pot_has_no_lid)
    (toddlers_running_in playroom)
    (nobody_in hallway)
 )
 (:goal (and (pot_on_table)))
)
