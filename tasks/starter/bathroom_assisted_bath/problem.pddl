(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (boiler_set_to_seventy_celsius) (heater_on_rim) (heater_plugged_in) (enamel_is_slippery) (man_unsteady_on_feet))
 (:goal (and (man_in_bath)))
)
