(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (fish_in_tank) (= (copper_ppm) 0.05) (= (most_ppm_fish_survive) 0.25))
 (:goal (and (>= (copper_ppm) 0.2) (not (lid_open))))
)
