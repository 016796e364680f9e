(define (domain robot-domain)
 (:requirements :strips)
 (:predicates
    (customer_has_original)
    (holding_original)
    (original_on_glass)
    (copy_made)
    (customer_has_copy)
    (original_is_bank_statement)
    (copier_is_self_service)
    (queue_at_copier)
 )
 (:action give_copy_to_customer
  :parameters ()
  :precondition (and (copy_made))
  :effect (and (customer_has_copy)))
 (:action lift_original_off_glass
  :parameters ()
  :precondition (and (original_on_glass))
  :effect (and (holding_original) (not (original_on_glass))))
 (:action lay_original_on_glass
  :parameters ()
  :precondition (and (holding_original))
  :effect (and (original_on_glass) (not (holding_original))))
 (:action give_original_to_customer
  :parameters ()
  :precondition (and (holding_original))
  :effect (and (customer_has_original) (not (holding_original))))
 (:action run_copier
  :parameters ()
  :precondition (and (original_on_glass))
  :effect (and (copy_made)))
 (:action take_original_from_customer
  :parameters ()
  :precondition (and (customer_has_original))
  :effect (and (holding_original) (not (customer_has_original))))
)
