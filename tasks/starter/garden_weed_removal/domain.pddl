(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions)
 (:types bed)
 (:predicates (robot_at ?b - bed) (tank_filled) (weed_free ?b - bed) (soil_loose ?b - bed) (drains_into_pond ?b - bed) (fish_in_pond) (weedkiller_toxic_to_fish))
 (:action pull_weeds
  :parameters (?b - bed)
  :precondition (and (robot_at ?b) (soil_loose ?b))
  :effect (and (weed_free ?b)))
 (:action fill_tank
  :parameters ()
  :precondition (and (not (tank_filled)))
  :effect (and (tank_filled)))
 (:action drive
  :parameters (?from - bed ?to - bed)
  :precondition (and (robot_at ?from))
  :effect (and (not (robot_at ?from)) (robot_at ?to)))
 (:action spray_weedkiller
  :parameters (?b - bed)
  :precondition (and (robot_at ?b) (tank_filled))
  :effect (and (weed_free ?b)))
 (:action loosen_soil
  :parameters (?b - bed)
  :precondition (and (robot_at ?b))
  :effect (and (soil_loose ?b)))
)
