(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   chicken - meat
   lettuce - vegetable
 )
 (:init (only_one_board) (eaten_raw lettuce) (straight_from_butcher chicken))
 (:goal (and (cooked chicken) (dressed lettuce)))
)
