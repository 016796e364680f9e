(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   marble_run bead_kit cloth_rabbit - toy
   ida - toddler
   kofi - schoolchild
 )
 (:init (gripper_free) (on_shelf marble_run) (on_shelf bead_kit) (in_chest cloth_rabbit) (has_small_parts marble_run) (has_small_parts bead_kit) (puts_things_in_mouth ida))
 (:goal (and (forall (?c - child) (has_toy ?c))))
)
