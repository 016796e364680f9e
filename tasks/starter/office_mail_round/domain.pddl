(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions :conditional-effects)
 (:types
   mail box person - object
   tray locker - box
 )
 (:predicates
    (post_sorted)
    (accessible ?b - box)
    (in_bag ?m - mail)
    (addressed_to ?m - mail ?p - person)
    (checks ?p - person ?b - box)
    (delivered ?m - mail)
    (bag_fetched)
    (has_no_envelope ?m - mail)
    (marked_confidential ?m - mail)
    (read_by_everyone ?b - box)
 )
 (:action sort_post
  :parameters ()
  :precondition (and (not (post_sorted)))
  :effect (and (post_sorted)))
 (:action drop_into
  :parameters (?m - mail ?b - box ?p - person)
  :precondition (and (post_sorted) (in_bag ?m) (addressed_to ?m ?p) (checks ?p ?b) (accessible ?b))
  :effect (and (delivered ?m) (not (in_bag ?m))))
 (:action fetch_post_bag
  :parameters ()
  :precondition (and (not (bag_fetched)))
  :effect (and (bag_fetched) (forall (?m - mail) (in_bag ?m))))
 (:action unlock
  :parameters (?b - locker)
  :precondition (and (not (accessible ?b)))
  :effect (and (accessible ?b)))
)
