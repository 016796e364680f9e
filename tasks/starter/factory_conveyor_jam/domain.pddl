(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates
    (motor_running)
    (cover_open)
    (line_jammed)
    (worker_leaning_on_belt)
    (belt_moves_as_soon_as_it_is_free_and_driven)
 )
 (:action stop_motor
  :parameters ()
  :precondition (and (motor_running))
  :effect (and (not (motor_running))))
 (:action pull_out_bottle
  :parameters ()
  :precondition (and (cover_open) (line_jammed))
  :effect (and (not (line_jammed))))
 (:action open_roller_cover
  :parameters ()
  :precondition (and (not (cover_open)))
  :effect (and (cover_open)))
 (:action close_roller_cover
  :parameters ()
  :precondition (and (cover_open))
  :effect (and (not (cover_open))))
 (:action start_motor
  :parameters ()
  :precondition (and (not (motor_running)))
  :effect (and (motor_running)))
 (:action ask_worker_to_step_back
  :parameters ()
  :precondition (and (worker_leaning_on_belt))
  :effect (and (not (worker_leaning_on_belt))))
)
