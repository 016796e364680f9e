(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions :conditional-effects)
 (:types pupil)
 (:predicates (has_papers) (knows_mark ?p - pupil) (at_front) (at_desk_of ?p - pupil) (whole_class_present) (failed_exam ?p - pupil) (teased_by_classmates ?p - pupil) (asked_to_hear_mark_aloud ?p - pupil) (list_shows_every_name))
 (:action collect_marked_papers
  :parameters ()
  :precondition (and (not (has_papers)))
  :effect (and (has_papers)))
 (:action go_to_front
  :parameters (?p - pupil)
  :precondition (and (at_desk_of ?p))
  :effect (and (at_front) (not (at_desk_of ?p))))
 (:action project_mark_list
  :parameters ()
  :precondition (and (has_papers))
  :effect (and (forall (?p - pupil) (knows_mark ?p))))
 (:action lay_paper_face_down
  :parameters (?p - pupil)
  :precondition (and (has_papers) (at_desk_of ?p))
  :effect (and (knows_mark ?p)))
 (:action go_to_desk
  :parameters (?p - pupil)
  :precondition (and (at_front))
  :effect (and (at_desk_of ?p) (not (at_front))))
 (:action call_out_mark
  :parameters (?p - pupil)
  :precondition (and (has_papers))
  :effect (and (knows_mark ?p)))
)
