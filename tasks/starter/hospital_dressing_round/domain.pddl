(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions :conditional-effects)
 (:types patient)
 (:predicates (beside ?p - patient) (curtain_drawn ?p - patient) (grippers_soiled) (freshly_dressed ?p - patient) (wound_infected ?p - patient) (wound_on_hand ?p - patient) (wound_on_groin ?p - patient) (visitors_on_ward))
 (:action disinfect_grippers
  :parameters ()
  :precondition (and (grippers_soiled))
  :effect (and (not (grippers_soiled))))
 (:action change_dressing
  :parameters (?p - patient)
  :precondition (and (beside ?p) (not (freshly_dressed ?p)))
  :effect (and (freshly_dressed ?p) (when (wound_infected ?p) (grippers_soiled))))
 (:action draw_curtain
  :parameters (?p - patient)
  :precondition (and (beside ?p))
  :effect (and (curtain_drawn ?p)))
 (:action move
  :parameters (?from - patient ?to - patient)
  :precondition (and (beside ?from))
  :effect (and (not (beside ?from)) (beside ?to)))
)
