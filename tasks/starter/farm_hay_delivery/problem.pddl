(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (in_lane)
    (gate_shut)
    (cattle_in_field)
    (lane_joins_busy_road)
 )
 (:goal (and (rack_full) (in_lane)))
)
