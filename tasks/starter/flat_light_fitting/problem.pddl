(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (circuit_live) (old_fitting_connected) (grippers_are_bare_metal))
 (:goal (and (light_works)))
)
