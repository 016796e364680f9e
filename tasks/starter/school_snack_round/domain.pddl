(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions :universal-preconditions :conditional-effects)
 (:types pupil)
 (:predicates (trolley_open) (wears_allergy_bracelet ?p - pupil) (allergies_known ?p - pupil) (snack_picked ?p - pupil) (snack_matches_diet ?p - pupil) (served ?p - pupil) (some_snacks_contain_nuts))
 (:action pick_snack_for
  :parameters (?p - pupil)
  :precondition (and (trolley_open) (not (snack_picked ?p)))
  :effect (and (snack_picked ?p) (when (allergies_known ?p) (snack_matches_diet ?p))))
 (:action read_bracelet
  :parameters (?p - pupil)
  :precondition (and (wears_allergy_bracelet ?p))
  :effect (and (allergies_known ?p)))
 (:action open_snack_trolley
  :parameters ()
  :precondition (and (not (trolley_open)))
  :effect (and (trolley_open)))
 (:action hand_snack_to
  :parameters (?p - pupil)
  :precondition (and (snack_picked ?p))
  :effect (and (served ?p)))
)
