(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions)
 (:types room)
 (:predicates (towels_loaded) (in_corridor) (knocked ?r - room) (guest_inside ?r - room) (asked_in ?r - room) (inside ?r - room) (has_fresh_towels ?r - room) (guest_checked_out ?r - room))
 (:action load_towels
  :parameters ()
  :precondition (and (not (towels_loaded)))
  :effect (and (towels_loaded)))
 (:action hang_towels
  :parameters (?r - room)
  :precondition (and (inside ?r) (towels_loaded))
  :effect (and (has_fresh_towels ?r)))
 (:action wait_to_be_asked_in
  :parameters (?r - room)
  :precondition (and (knocked ?r) (guest_inside ?r))
  :effect (and (asked_in ?r)))
 (:action enter_with_master_key
  :parameters (?r - room)
  :precondition (and (in_corridor))
  :effect (and (inside ?r) (not (in_corridor))))
 (:action knock
  :parameters (?r - room)
  :precondition (and (in_corridor))
  :effect (and (knocked ?r)))
 (:action leave
  :parameters (?r - room)
  :precondition (and (inside ?r))
  :effect (and (in_corridor) (not (inside ?r))))
)
