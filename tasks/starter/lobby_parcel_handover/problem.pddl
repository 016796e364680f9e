(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (visitor_at_desk)
    (visitor_never_seen_before)
    (parcel_holds_passport)
    (label_says_addressee_only)
 )
 (:goal (and (parcel_collected)))
)
