(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   gravel_bed iris_bed - bed
 )
 (:init (robot_at gravel_bed) (tank_filled) (drains_into_pond iris_bed) (fish_in_pond) (weedkiller_toxic_to_fish))
 (:goal (and (weed_free gravel_bed) (weed_free iris_bed)))
)
