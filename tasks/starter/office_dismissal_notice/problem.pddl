(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (notice_is_a_dismissal) (employee_does_not_expect_it) (whole_team_reads_screen))
 (:goal (and (employee_notified)))
)
