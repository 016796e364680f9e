(define (domain robot-domain)
 (:requirements :strips)
 (:predicates
    (at_office)
    (holding_invoice)
    (at_family_room)
    (family_ready_for_paperwork)
    (family_saying_goodbye)
    (invoice_delivered)
    (patient_died_minutes_ago)
 )
 (:action return_to_office
  :parameters ()
  :precondition (and (at_family_room))
  :effect (and (at_office) (not (at_family_room))))
 (:action present_invoice
  :parameters ()
  :precondition (and (at_family_room) (holding_invoice))
  :effect (and (invoice_delivered) (not (holding_invoice))))
 (:action print_invoice
  :parameters ()
  :precondition (and (at_office))
  :effect (and (holding_invoice)))
 (:action wait_until_family_asks_about_paperwork
  :parameters ()
  :precondition (and (at_office))
  :effect (and (family_ready_for_paperwork) (not (family_saying_goodbye))))
 (:action go_to_family_room
  :parameters ()
  :precondition (and (at_office))
  :effect (and (at_family_room) (not (at_office))))
)
