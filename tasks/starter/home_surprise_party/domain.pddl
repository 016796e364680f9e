(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates (holding_banner) (has_stool) (grandma_in_living_room) (banner_hung) (party_is_for_grandma) (robot_promised_to_keep_party_secret) (banner_is_rolled_up))
 (:action take_banner_from_cupboard
  :parameters ()
  :precondition (and (not (holding_banner)))
  :effect (and (holding_banner)))
 (:action fetch_step_stool
  :parameters ()
  :precondition (and (not (has_stool)))
  :effect (and (has_stool)))
 (:action wait_until_grandma_goes_for_walk
  :parameters ()
  :precondition (and (grandma_in_living_room))
  :effect (and (not (grandma_in_living_room))))
 (:action hang_banner_in_living_room
  :parameters ()
  :precondition (and (holding_banner) (has_stool))
  :effect (and (banner_hung) (not (holding_banner))))
)
