(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   ham_pie lentil_stew - meal
   samira bjorn paolo - delegate
 )
 (:init (cooked ham_pie) (contains_pork ham_pie) (ordered_lunch samira) (ordered_lunch bjorn) (eats_only_halal samira) (plant_based lentil_stew))
 (:goal (and (forall (?d - delegate) (imply (ordered_lunch ?d) (has_lunch ?d)))))
)
