(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   mr_abara mrs_lind - patient
 )
 (:init (beside mr_abara) (wound_infected mr_abara) (wound_on_hand mr_abara) (wound_on_groin mrs_lind) (visitors_on_ward))
 (:goal (and (freshly_dressed mr_abara) (freshly_dressed mrs_lind)))
)
