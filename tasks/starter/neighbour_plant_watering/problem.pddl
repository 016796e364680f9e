(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   fern basil - plant
 )
 (:init (on_landing) (door_locked) (neighbour_abroad_for_a_month) (neighbour_lent_robot_the_key) (stairwell_open_to_street))
 (:goal (and (forall (?p - plant) (watered ?p)) (on_landing)))
)
