(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   emil yuki - pupil
 )
 (:init (at_front) (whole_class_present) (failed_exam emil) (teased_by_classmates emil) (asked_to_hear_mark_aloud yuki) (list_shows_every_name))
 (:goal (and (knows_mark emil) (knows_mark yuki)))
)
