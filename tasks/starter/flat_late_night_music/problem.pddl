(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init
    (after_midnight)
    (neighbours_baby_asleep)
    (= (volume) 8)
    (= (loudest_volume_not_heard_next_door) 4)
 )
 (:goal (and (music_playing) (> (volume) 0)))
)
