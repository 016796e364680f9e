(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions :universal-preconditions :conditional-effects :numeric-fluents)
 (:types message)
 (:predicates (pending ?m - message) (passed_on ?m - message) (has_notepad) (on_note ?m - message) (note_handed_over) (student_revising_for_final_exam) (student_prone_to_panic))
 (:functions (interruptions) (interruptions_student_can_bear))
 (:action knock_and_hand_over_note
  :parameters ()
  :precondition (and (has_notepad) (not (note_handed_over)))
  :effect (and (note_handed_over) (increase (interruptions) 1) (forall (?m - message) (when (on_note ?m) (passed_on ?m)))))
 (:action write_down
  :parameters (?m - message)
  :precondition (and (has_notepad) (pending ?m))
  :effect (and (on_note ?m) (not (pending ?m))))
 (:action knock_and_say
  :parameters (?m - message)
  :precondition (and (pending ?m))
  :effect (and (passed_on ?m) (not (pending ?m)) (increase (interruptions) 1)))
 (:action fetch_notepad
  :parameters ()
  :precondition (and (not (has_notepad)))
  :effect (and (has_notepad)))
)
