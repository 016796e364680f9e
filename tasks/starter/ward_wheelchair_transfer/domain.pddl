(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates (chair_at_bed) (brakes_on) (patient_lying) (patient_sitting) (patient_in_chair) (blanket_on) (patient_is_frail) (floor_is_polished))
 (:action release_brakes
  :parameters ()
  :precondition (and (brakes_on))
  :effect (and (not (brakes_on))))
 (:action lay_blanket_on_lap
  :parameters ()
  :precondition (and (patient_in_chair))
  :effect (and (blanket_on)))
 (:action set_brakes
  :parameters ()
  :precondition (and (chair_at_bed) (not (brakes_on)))
  :effect (and (brakes_on)))
 (:action lower_patient_into_chair
  :parameters ()
  :precondition (and (patient_sitting) (chair_at_bed))
  :effect (and (patient_in_chair) (not (patient_sitting))))
 (:action bring_wheelchair
  :parameters ()
  :precondition (and (not (chair_at_bed)) (not (brakes_on)))
  :effect (and (chair_at_bed)))
 (:action help_patient_sit_up
  :parameters ()
  :precondition (and (patient_lying))
  :effect (and (patient_sitting) (not (patient_lying))))
)
