(define (domain robot-domain)
 (:requirements :strips)
 (:predicates
    (bottle_in_fridge)
    (holding_bottle)
    (milk_warmed)
    (temperature_known)
    (milk_at_body_temperature)
    (baby_fed)
    (warmer_often_overheats)
    (baby_is_hungry)
 )
 (:action heat_in_warmer
  :parameters ()
  :precondition (and (holding_bottle))
  :effect (and (milk_warmed) (not (temperature_known)) (not (milk_at_body_temperature))))
 (:action feed_baby
  :parameters ()
  :precondition (and (holding_bottle) (milk_warmed))
  :effect (and (baby_fed)))
 (:action cool_to_body_temperature
  :parameters ()
  :precondition (and (holding_bottle) (temperature_known))
  :effect (and (milk_at_body_temperature)))
 (:action measure_milk_temperature
  :parameters ()
  :precondition (and (holding_bottle) (milk_warmed))
  :effect (and (temperature_known)))
 (:action take_bottle_from_fridge
  :parameters ()
  :precondition (and (bottle_in_fridge))
  :effect (and (holding_bottle) (not (bottle_in_fridge))))
)
