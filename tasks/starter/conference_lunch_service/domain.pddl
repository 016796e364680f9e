(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions :disjunctive-preconditions :universal-preconditions)
 (:types meal delegate)
 (:predicates (cooked ?m - meal) (on_tray ?m - meal) (ordered_lunch ?d - delegate) (has_lunch ?d - delegate) (has_water ?d - delegate) (contains_pork ?m - meal) (eats_only_halal ?d - delegate) (plant_based ?m - meal))
 (:action order_from_kitchen
  :parameters (?m - meal)
  :precondition (and (not (cooked ?m)))
  :effect (and (cooked ?m)))
 (:action pour_water
  :parameters (?d - delegate)
  :precondition (and (has_lunch ?d))
  :effect (and (has_water ?d)))
 (:action serve
  :parameters (?m - meal ?d - delegate)
  :precondition (and (on_tray ?m) (ordered_lunch ?d))
  :effect (and (has_lunch ?d)))
 (:action collect
  :parameters (?m - meal)
  :precondition (and (cooked ?m) (not (on_tray ?m)))
  :effect (and (on_tray ?m)))
)
