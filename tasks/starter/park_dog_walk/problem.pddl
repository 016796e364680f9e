(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (at_home) (families_picnic_on_lawn))
 (:goal (and (dog_relieved) (at_home)))
)
