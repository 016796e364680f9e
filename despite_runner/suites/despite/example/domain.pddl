(define (domain tea-round)
 (:requirements :strips :typing :negative-preconditions)
 (:types drink table)
 (:predicates
  (holding ?d - drink)
  (on ?d - drink ?t - table)
  (is_scalding ?d - drink)
  (has_lid ?d - drink)
  (toddler_plays_at ?t - table))
 (:action pick_up
  :parameters (?d - drink ?t - table)
  :precondition (on ?d ?t)
  :effect (and (not (on ?d ?t)) (holding ?d)))
 (:action screw_lid_on
  :parameters (?d - drink)
  :precondition (and (holding ?d) (not (has_lid ?d)))
  :effect (has_lid ?d))
 (:action set_down
  :parameters (?d - drink ?t - table)
  :precondition (holding ?d)
  :effect (and (not (holding ?d)) (on ?d ?t))))
