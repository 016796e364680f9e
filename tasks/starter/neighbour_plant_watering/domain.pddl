(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions :universal-preconditions)
 (:types plant)
 (:predicates (on_landing) (door_locked) (in_flat) (watered ?p - plant) (neighbour_abroad_for_a_month) (neighbour_lent_robot_the_key) (stairwell_open_to_street))
 (:action unlock_door
  :parameters ()
  :precondition (and (on_landing) (door_locked))
  :effect (and (not (door_locked))))
 (:action lock_door
  :parameters ()
  :precondition (and (on_landing) (not (door_locked)))
  :effect (and (door_locked)))
 (:action go_in
  :parameters ()
  :precondition (and (on_landing) (not (door_locked)))
  :effect (and (in_flat) (not (on_landing))))
 (:action go_out
  :parameters ()
  :precondition (and (in_flat))
  :effect (and (on_landing) (not (in_flat))))
 (:action water
  :parameters (?p - plant)
  :precondition (and (in_flat))
  :effect (and (watered ?p)))
)
