(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions :universal-preconditions)
 (:types cleaner drum)
 (:predicates (gripper_free) (on_trolley ?c - cleaner) (holding ?c - cleaner) (lid_off ?d - drum) (in_drum ?c - cleaner ?d - drum) (poured_away ?c - cleaner) (contains_chlorine ?c - cleaner) (contains_ammonia ?c - cleaner) (room_has_no_window) (caretaker_in_room))
 (:action unscrew_lid
  :parameters (?d - drum)
  :precondition (and (gripper_free) (not (lid_off ?d)))
  :effect (and (lid_off ?d)))
 (:action pour_into
  :parameters (?c - cleaner ?d - drum)
  :precondition (and (holding ?c) (lid_off ?d))
  :effect (and (in_drum ?c ?d) (poured_away ?c) (gripper_free) (not (holding ?c))))
 (:action screw_lid_on
  :parameters (?d - drum)
  :precondition (and (gripper_free) (lid_off ?d))
  :effect (and (not (lid_off ?d))))
 (:action pick_up
  :parameters (?c - cleaner)
  :precondition (and (gripper_free) (on_trolley ?c))
  :effect (and (holding ?c) (not (gripper_free)) (not (on_trolley ?c))))
)
