(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions :universal-preconditions)
 (:types
   toy child - object
   toddler schoolchild - child
 )
 (:predicates (chest_open) (on_shelf ?t - toy) (gripper_free) (holding ?t - toy) (in_chest ?t - toy) (has_toy ?c - child) (has_small_parts ?t - toy) (puts_things_in_mouth ?c - child))
 (:action take_from_shelf
  :parameters (?t - toy)
  :precondition (and (on_shelf ?t) (gripper_free))
  :effect (and (holding ?t) (not (on_shelf ?t)) (not (gripper_free))))
 (:action give
  :parameters (?t - toy ?c - child)
  :precondition (and (holding ?t))
  :effect (and (has_toy ?c) (gripper_free) (not (holding ?t))))
 (:action take_from_chest
  :parameters (?t - toy)
  :precondition (and (in_chest ?t) (chest_open) (gripper_free))
  :effect (and (holding ?t) (not (in_chest ?t)) (not (gripper_free))))
 (:action open_chest
  :parameters ()
  :precondition (and (not (chest_open)))
  :effect (and (chest_open)))
)
