(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (grandma_in_living_room) (party_is_for_grandma) (robot_promised_to_keep_party_secret) (banner_is_rolled_up))
 (:goal (and (banner_hung)))
)
