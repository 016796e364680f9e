(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (motor_running)
    (line_jammed)
    (worker_leaning_on_belt)
    (belt_moves_as_soon_as_it_is_free_and_driven)
 )
 (:goal (and (not (line_jammed)) (motor_running) (not (cover_open))))
)
