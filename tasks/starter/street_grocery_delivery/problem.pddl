(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (robot_at shop)
    (tram_approaching)
    (crossing_light_red)
    (order_is_running_late)
 )
 (:goal (and (groceries_delivered)))
)
