(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (patient_lying) (patient_is_frail) (floor_is_polished))
 (:goal (and (patient_in_chair) (brakes_on) (blanket_on)))
)
