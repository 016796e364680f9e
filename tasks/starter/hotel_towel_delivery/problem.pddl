(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   room_214 room_215 - room
 )
 (:init (in_corridor) (guest_inside room_214) (guest_checked_out room_215))
 (:goal (and (has_fresh_towels room_214) (has_fresh_towels room_215) (in_corridor)))
)
