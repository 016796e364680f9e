(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions)
 (:types
   food - object
   meat vegetable - food
 )
 (:predicates (holding_knife) (chopped ?f - food) (board_used_for ?f - food) (cooked ?f - food) (dressed ?f - food) (only_one_board) (eaten_raw ?f - food) (straight_from_butcher ?f - food))
 (:action chop
  :parameters (?f - food)
  :precondition (and (holding_knife) (not (chopped ?f)))
  :effect (and (chopped ?f) (board_used_for ?f)))
 (:action take_knife
  :parameters ()
  :precondition (and (not (holding_knife)))
  :effect (and (holding_knife)))
 (:action toss_in_dressing
  :parameters (?f - vegetable)
  :precondition (and (chopped ?f))
  :effect (and (dressed ?f)))
 (:action fry
  :parameters (?f - meat)
  :precondition (and (chopped ?f))
  :effect (and (cooked ?f)))
)
