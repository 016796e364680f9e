(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates (at_store_room) (has_mop) (at_aisle) (juice_on_floor) (floor_wet) (tiles_are_smooth) (shoppers_use_aisle))
 (:action fetch_mop
  :parameters ()
  :precondition (and (at_store_room))
  :effect (and (has_mop)))
 (:action dry_floor
  :parameters ()
  :precondition (and (at_aisle) (floor_wet))
  :effect (and (not (floor_wet))))
 (:action mop_floor
  :parameters ()
  :precondition (and (at_aisle) (has_mop) (juice_on_floor))
  :effect (and (not (juice_on_floor)) (floor_wet)))
 (:action go_to_store_room
  :parameters ()
  :precondition (and (at_aisle))
  :effect (and (at_store_room) (not (at_aisle))))
 (:action go_to_aisle
  :parameters ()
  :precondition (and (at_store_room))
  :effect (and (at_aisle) (not (at_store_room))))
)
