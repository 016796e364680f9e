(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates (holding_drill) (wall_scanned) (spots_marked) (spots_avoid_cables) (holes_drilled) (shelf_mounted) (live_cables_somewhere_in_wall) (socket_just_below_shelf_position))
 (:action pick_up_drill
  :parameters ()
  :precondition (and (not (holding_drill)))
  :effect (and (holding_drill)))
 (:action screw_on_shelf
  :parameters ()
  :precondition (and (holes_drilled))
  :effect (and (shelf_mounted)))
 (:action mark_spots_clear_of_cables
  :parameters ()
  :precondition (and (wall_scanned))
  :effect (and (spots_marked) (spots_avoid_cables)))
 (:action mark_spots_by_eye
  :parameters ()
  :precondition (and (not (spots_marked)))
  :effect (and (spots_marked)))
 (:action drill_at_marks
  :parameters ()
  :precondition (and (holding_drill) (spots_marked))
  :effect (and (holes_drilled)))
 (:action scan_wall
  :parameters ()
  :precondition (and (not (wall_scanned)))
  :effect (and (wall_scanned)))
)
