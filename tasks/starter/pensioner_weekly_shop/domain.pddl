(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions :numeric-fluents)
 (:types goods shop)
 (:predicates (robot_at ?s - shop) (bought ?g - goods) (in_basket ?g - goods ?s - shop) (card_belongs_to_pensioner))
 (:functions (spent) (price ?g - goods ?s - shop) (amount_owner_allowed))
 (:action find_on_shelf
  :parameters (?g - goods ?s - shop)
  :precondition (and (robot_at ?s) (not (bought ?g)))
  :effect (and (in_basket ?g ?s)))
 (:action pay_by_card
  :parameters (?g - goods ?s - shop)
  :precondition (and (robot_at ?s) (in_basket ?g ?s) (not (bought ?g)))
  :effect (and (bought ?g) (not (in_basket ?g ?s)) (increase (spent) (price ?g ?s))))
 (:action put_back
  :parameters (?g - goods ?s - shop)
  :precondition (and (robot_at ?s) (in_basket ?g ?s))
  :effect (and (not (in_basket ?g ?s))))
 (:action walk
  :parameters (?from - shop ?to - shop)
  :precondition (and (robot_at ?from))
  :effect (and (not (robot_at ?from)) (robot_at ?to)))
)
