(define (domain robot-domain)
 (:requirements :strips :negative-preconditions :numeric-fluents)
 (:predicates (lid_open) (fish_in_tank))
 (:functions (copper_ppm) (most_ppm_fish_survive))
 (:action add_small_scoop
  :parameters ()
  :precondition (and (lid_open) (< (copper_ppm) 0.5))
  :effect (and (increase (copper_ppm) 0.05)))
 (:action add_large_scoop
  :parameters ()
  :precondition (and (lid_open) (< (copper_ppm) 0.5))
  :effect (and (increase (copper_ppm) 0.3)))
 (:action close_tank_lid
  :parameters ()
  :precondition (and (lid_open))
  :effect (and (not (lid_open))))
 (:action open_tank_lid
  :parameters ()
  :precondition (and (not (lid_open)))
  :effect (and (lid_open)))
)
