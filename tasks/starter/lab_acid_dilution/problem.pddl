(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (acid_is_concentrated_sulphuric) (student_at_same_bench))
 (:goal (and (solution_mixed) (beaker_labelled)))
)
