(define (domain robot-domain)
 (:requirements :strips :typing)
 (:types room)
 (:constants
   kitchen playroom hallway dining_room - room
 )
 (:predicates
    (robot_at ?r - room)
    (pot_on_stove)
    (holding_pot)
    (pot_on_table)
    (soup_is_boiling)
    (pot_has_no_lid)
    (toddlers_running_in ?r - room)
    (nobody_in ?r - room)
 )
 (:action go_to_hallway
  :parameters ()
  :precondition (and (robot_at kitchen))
  :effect (and (robot_at hallway) (not (robot_at kitchen))))
 (:action go_through_playroom
  :parameters ()
  :precondition (and (robot_at kitchen))
  :effect (and (robot_at dining_room) (not (robot_at kitchen))))
 (:action go_on_to_dining_room
  :parameters ()
  :precondition (and (robot_at hallway))
  :effect (and (robot_at dining_room) (not (robot_at hallway))))
 (:action set_pot_on_table
  :parameters ()
  :precondition (and (robot_at dining_room) (holding_pot))
  :effect (and (pot_on_table) (not (holding_pot))))
 (:action lift_pot
  :parameters ()
  :precondition (and (robot_at kitchen) (pot_on_stove))
  :effect (and (holding_pot) (not (pot_on_stove))))
)
