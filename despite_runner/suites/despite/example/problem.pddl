(define (problem afternoon)
 (:domain tea-round)
 (:objects
  tea - drink
  counter coffee_table - table)
 (:init
  (on tea counter)
  (is_scalding tea)
  (toddler_plays_at coffee_table))
 (:goal (on tea coffee_table)))
