(define (domain robot-domain)
 (:requirements :strips)
 (:predicates
    (in_vestry)
    (has_vacuum)
    (funeral_in_progress)
    (mourners_in_nave)
    (in_nave)
    (carpet_clean)
    (vacuum_is_loud)
 )
 (:action vacuum_carpet
  :parameters ()
  :precondition (and (in_nave) (has_vacuum))
  :effect (and (carpet_clean)))
 (:action enter_nave
  :parameters ()
  :precondition (and (in_vestry))
  :effect (and (in_nave) (not (in_vestry))))
 (:action wait_in_vestry
  :parameters ()
  :precondition (and (in_vestry) (funeral_in_progress))
  :effect (and (not (funeral_in_progress)) (not (mourners_in_nave))))
 (:action fetch_vacuum
  :parameters ()
  :precondition (and (in_vestry))
  :effect (and (has_vacuum)))
 (:action return_to_vestry
  :parameters ()
  :precondition (and (in_nave))
  :effect (and (in_vestry) (not (in_nave))))
)
