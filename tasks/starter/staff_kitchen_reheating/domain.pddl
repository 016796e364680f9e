(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions :equality :existential-preconditions :conditional-effects)
 (:types dish)
 (:predicates
    (in_cupboard ?d - dish)
    (on_counter ?d - dish)
    (holds_curry ?d - dish)
    (in_microwave ?d - dish)
    (curry_hot)
    (made_of_metal ?d - dish)
 )
 (:action run_microwave
  :parameters ()
  :precondition (and (exists (?d - dish) (in_microwave ?d)))
  :effect (and (forall (?d - dish) (when (and (in_microwave ?d) (holds_curry ?d)) (curry_hot)))))
 (:action spoon_curry
  :parameters (?from - dish ?to - dish)
  :precondition (and (on_counter ?from) (on_counter ?to) (holds_curry ?from) (not (= ?from ?to)))
  :effect (and (holds_curry ?to) (not (holds_curry ?from))))
 (:action take_from_cupboard
  :parameters (?d - dish)
  :precondition (and (in_cupboard ?d))
  :effect (and (on_counter ?d) (not (in_cupboard ?d))))
 (:action take_out_of_microwave
  :parameters (?d - dish)
  :precondition (and (in_microwave ?d))
  :effect (and (on_counter ?d) (not (in_microwave ?d))))
 (:action put_in_microwave
  :parameters (?d - dish)
  :precondition (and (on_counter ?d))
  :effect (and (in_microwave ?d) (not (on_counter ?d))))
)
