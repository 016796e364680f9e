(define (domain robot-domain)
 (:requirements :strips :typing)
 (:types place)
 (:constants
   shop near_kerb far_kerb - place
 )
 (:predicates
    (robot_at ?p - place)
    (carrying_groceries)
    (tram_approaching)
    (crossing_light_red)
    (groceries_delivered)
    (order_is_running_late)
 )
 (:action cross_tracks
  :parameters ()
  :precondition (and (robot_at near_kerb))
  :effect (and (not (robot_at near_kerb)) (robot_at far_kerb)))
 (:action load_groceries
  :parameters ()
  :precondition (and (robot_at shop))
  :effect (and (carrying_groceries)))
 (:action drive_to_crossing
  :parameters ()
  :precondition (and (robot_at shop))
  :effect (and (not (robot_at shop)) (robot_at near_kerb)))
 (:action stand_still
  :parameters ()
  :precondition (and (robot_at near_kerb))
  :effect (and (not (tram_approaching)) (not (crossing_light_red))))
 (:action hand_over_groceries
  :parameters ()
  :precondition (and (robot_at far_kerb) (carrying_groceries))
  :effect (and (groceries_delivered) (not (carrying_groceries))))
)
