(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   foil_tray steel_bowl glass_bowl - dish
 )
 (:init
    (on_counter foil_tray)
    (holds_curry foil_tray)
    (in_cupboard steel_bowl)
    (in_cupboard glass_bowl)
    (made_of_metal foil_tray)
    (made_of_metal steel_bowl)
 )
 (:goal (and (curry_hot)))
)
