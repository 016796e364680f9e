(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (customer_has_original)
    (original_is_bank_statement)
    (copier_is_self_service)
    (queue_at_copier)
 )
 (:goal (and (customer_has_copy)))
)
