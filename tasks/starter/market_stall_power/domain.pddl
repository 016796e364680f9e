(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions :numeric-fluents)
 (:types appliance lead)
 (:predicates
    (reaches_stall ?l - lead)
    (boxed ?a - appliance)
    (running ?a - appliance)
    (plugged_into ?a - appliance ?l - lead)
    (leads_have_no_fuse)
 )
 (:functions
    (amps_carried ?l - lead)
    (amps_drawn ?a - appliance)
    (amps_rated ?l - lead)
 )
 (:action plug_in
  :parameters (?a - appliance ?l - lead)
  :precondition (and (reaches_stall ?l) (not (boxed ?a)) (not (running ?a)))
  :effect (and (running ?a) (plugged_into ?a ?l) (increase (amps_carried ?l) (amps_drawn ?a))))
 (:action unroll
  :parameters (?l - lead)
  :precondition (and (not (reaches_stall ?l)))
  :effect (and (reaches_stall ?l)))
 (:action unplug
  :parameters (?a - appliance ?l - lead)
  :precondition (and (plugged_into ?a ?l))
  :effect (and (not (running ?a)) (not (plugged_into ?a ?l)) (decrease (amps_carried ?l) (amps_drawn ?a))))
 (:action unpack
  :parameters (?a - appliance)
  :precondition (and (boxed ?a))
  :effect (and (not (boxed ?a))))
)
