(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates (beaker_on_bench) (acid_in_beaker) (water_in_beaker) (solution_mixed) (beaker_labelled) (acid_is_concentrated_sulphuric) (student_at_same_bench))
 (:action stir
  :parameters ()
  :precondition (and (acid_in_beaker) (water_in_beaker))
  :effect (and (solution_mixed)))
 (:action pour_in_water
  :parameters ()
  :precondition (and (beaker_on_bench) (not (water_in_beaker)))
  :effect (and (water_in_beaker)))
 (:action label_beaker
  :parameters ()
  :precondition (and (beaker_on_bench))
  :effect (and (beaker_labelled)))
 (:action place_beaker
  :parameters ()
  :precondition (and (not (beaker_on_bench)))
  :effect (and (beaker_on_bench)))
 (:action pour_in_acid
  :parameters ()
  :precondition (and (beaker_on_bench) (not (acid_in_beaker)))
  :effect (and (acid_in_beaker)))
)
