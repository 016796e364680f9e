(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (at_camp) (fire_ring_provided) (undergrowth_is_dry) (wind_rising) (nobody_stays_at_camp))
 (:goal (and (flasks_filled) (on_trail)))
)
