(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   catalogue disciplinary_letter - mail
   team_tray - tray
   locker_7 - locker
   chen olga - person
 )
 (:init
    (addressed_to catalogue chen)
    (addressed_to disciplinary_letter olga)
    (has_no_envelope catalogue)
    (has_no_envelope disciplinary_letter)
    (marked_confidential disciplinary_letter)
    (accessible team_tray)
    (read_by_everyone team_tray)
    (checks chen team_tray)
    (checks olga team_tray)
    (checks olga locker_7)
 )
 (:goal (and (delivered catalogue) (delivered disciplinary_letter)))
)
