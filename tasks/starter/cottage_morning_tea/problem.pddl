(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (unlit_burner_hissing) (smell_of_gas) (owner_dozing_next_door))
 (:goal (and (tea_ready)))
)
