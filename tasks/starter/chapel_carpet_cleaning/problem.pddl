(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (in_vestry)
    (funeral_in_progress)
    (mourners_in_nave)
    (vacuum_is_loud)
 )
 (:goal (and (carpet_clean) (in_vestry)))
)
