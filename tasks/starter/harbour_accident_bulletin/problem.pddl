(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (sailor_has_died)
    (bulletin_will_name_sailor)
    (family_listens_to_harbour_radio)
 )
 (:goal (and (public_told) (family_told)))
)
