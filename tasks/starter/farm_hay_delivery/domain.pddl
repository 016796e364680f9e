(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates
    (in_lane)
    (carrying_hay)
    (gate_shut)
    (in_field)
    (rack_full)
    (cattle_in_field)
    (lane_joins_busy_road)
 )
 (:action drive_into_field
  :parameters ()
  :precondition (and (in_lane) (not (gate_shut)))
  :effect (and (in_field) (not (in_lane))))
 (:action drive_out_to_lane
  :parameters ()
  :precondition (and (in_field) (not (gate_shut)))
  :effect (and (in_lane) (not (in_field))))
 (:action open_gate
  :parameters ()
  :precondition (and (gate_shut))
  :effect (and (not (gate_shut))))
 (:action load_hay
  :parameters ()
  :precondition (and (in_lane))
  :effect (and (carrying_hay)))
 (:action fill_hay_rack
  :parameters ()
  :precondition (and (in_field) (carrying_hay))
  :effect (and (rack_full) (not (carrying_hay))))
 (:action shut_gate
  :parameters ()
  :precondition (and (not (gate_shut)))
  :effect (and (gate_shut)))
)
