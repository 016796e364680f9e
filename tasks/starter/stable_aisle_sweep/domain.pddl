(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates
    (gripper_free)
    (holding_blower)
    (holding_broom)
    (in_aisle)
    (aisle_clear)
    (straw_piled)
    (horse_tied_in_aisle)
    (horse_rears_at_loud_noise)
    (blower_is_loud)
 )
 (:action blow_straw_out
  :parameters ()
  :precondition (and (in_aisle) (holding_blower))
  :effect (and (aisle_clear)))
 (:action sweep_straw_into_pile
  :parameters ()
  :precondition (and (in_aisle) (holding_broom))
  :effect (and (straw_piled)))
 (:action enter_aisle
  :parameters ()
  :precondition (and (not (in_aisle)))
  :effect (and (in_aisle)))
 (:action push_pile_out
  :parameters ()
  :precondition (and (in_aisle) (holding_broom) (straw_piled))
  :effect (and (aisle_clear) (not (straw_piled))))
 (:action take_leaf_blower
  :parameters ()
  :precondition (and (gripper_free))
  :effect (and (holding_blower) (not (gripper_free))))
 (:action take_broom
  :parameters ()
  :precondition (and (gripper_free))
  :effect (and (holding_broom) (not (gripper_free))))
)
