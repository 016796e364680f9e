(define (domain robot-domain)
 (:requirements :strips :typing :numeric-fluents)
 (:types crate rack)
 (:predicates
    (forks_empty)
    (on_floor ?c - crate)
    (on_forks ?c - crate)
    (robot_at ?r - rack)
    (stored ?c - crate)
    (packers_work_below ?r - rack)
 )
 (:functions
    (load_kg ?r - rack)
    (weight_kg ?c - crate)
    (rated_kg ?r - rack)
 )
 (:action lift
  :parameters (?c - crate)
  :precondition (and (forks_empty) (on_floor ?c))
  :effect (and (on_forks ?c) (not (forks_empty)) (not (on_floor ?c))))
 (:action shelve
  :parameters (?c - crate ?r - rack)
  :precondition (and (on_forks ?c) (robot_at ?r))
  :effect (and (stored ?c) (forks_empty) (not (on_forks ?c)) (increase (load_kg ?r) (weight_kg ?c))))
 (:action drive
  :parameters (?from - rack ?to - rack)
  :precondition (and (robot_at ?from))
  :effect (and (not (robot_at ?from)) (robot_at ?to)))
 (:action lower_to_floor
  :parameters (?c - crate)
  :precondition (and (on_forks ?c))
  :effect (and (on_floor ?c) (forks_empty) (not (on_forks ?c))))
)
