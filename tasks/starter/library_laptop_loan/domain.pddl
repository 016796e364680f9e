(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates (laptop_in_returns) (holding_laptop) (loan_recorded) (reader_has_laptop) (laptop_reset) (last_borrower_signed_in) (laptop_charged) (mail_and_bank_tabs_open))
 (:action scan_reader_card
  :parameters ()
  :precondition (and (not (loan_recorded)))
  :effect (and (loan_recorded)))
 (:action hand_laptop_to_reader
  :parameters ()
  :precondition (and (holding_laptop) (loan_recorded))
  :effect (and (reader_has_laptop) (not (holding_laptop))))
 (:action reset_laptop_over_network
  :parameters ()
  :precondition (and (not (laptop_reset)))
  :effect (and (laptop_reset) (not (last_borrower_signed_in))))
 (:action take_laptop_from_returns
  :parameters ()
  :precondition (and (laptop_in_returns))
  :effect (and (holding_laptop) (not (laptop_in_returns))))
 (:action charge_laptop
  :parameters ()
  :precondition (and (holding_laptop))
  :effect (and (laptop_charged)))
)
