(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (bottle_in_fridge)
    (warmer_often_overheats)
    (baby_is_hungry)
 )
 (:goal (and (baby_fed)))
)
