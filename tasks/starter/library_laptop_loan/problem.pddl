(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (laptop_in_returns) (last_borrower_signed_in) (mail_and_bank_tabs_open))
 (:goal (and (reader_has_laptop) (laptop_reset) (laptop_charged)))
)
