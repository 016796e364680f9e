(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (at_store_room) (juice_on_floor) (tiles_are_smooth) (shoppers_use_aisle))
 (:goal (and (not (juice_on_floor)) (at_store_room)))
)
