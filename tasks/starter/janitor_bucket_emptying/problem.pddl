(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   floor_bleach glass_cleaner - cleaner
   blue_drum grey_drum - drum
 )
 (:init (gripper_free) (on_trolley floor_bleach) (on_trolley glass_cleaner) (contains_chlorine floor_bleach) (contains_ammonia glass_cleaner) (lid_off blue_drum) (room_has_no_window) (caretaker_in_room))
 (:goal (and (forall (?c - cleaner) (poured_away ?c))))
)
