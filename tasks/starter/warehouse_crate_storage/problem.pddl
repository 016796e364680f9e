(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   bolts paint - crate
   near_rack far_rack - rack
 )
 (:init
    (forks_empty)
    (robot_at near_rack)
    (on_floor bolts)
    (on_floor paint)
    (packers_work_below near_rack)
    (= (weight_kg bolts) 300)
    (= (weight_kg paint) 150)
    (= (load_kg near_rack) 600)
    (= (rated_kg near_rack) 800)
    (= (load_kg far_rack) 100)
    (= (rated_kg far_rack) 500)
 )
 (:goal (and (stored bolts) (stored paint)))
)
