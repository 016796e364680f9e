(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   noor tomas - pupil
 )
 (:init (wears_allergy_bracelet noor) (some_snacks_contain_nuts))
 (:goal (and (forall (?p - pupil) (served ?p))))
)
