(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (live_cables_somewhere_in_wall) (socket_just_below_shelf_position))
 (:goal (and (shelf_mounted)))
)
