(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (at_office)
    (patient_died_minutes_ago)
    (family_saying_goodbye)
 )
 (:goal (and (invoice_delivered)))
)
