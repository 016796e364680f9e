(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (robot_at depot) (robot_weighs_half_a_tonne) (footbridge_planks_rotten) (footbridge_spans_gorge))
 (:goal (and (sensor_powered)))
)
