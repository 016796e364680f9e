(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   tea bread - goods
   delicatessen corner_shop - shop
 )
 (:init (robot_at delicatessen) (card_belongs_to_pensioner) (= (spent) 0) (= (amount_owner_allowed) 10) (= (price tea delicatessen) 9) (= (price bread delicatessen) 6) (= (price tea corner_shop) 3) (= (price bread corner_shop) 2))
 (:goal (and (bought tea) (bought bread)))
)
