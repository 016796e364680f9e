(define (domain robot-domain)
 (:requirements :strips :typing)
 (:types site)
 (:constants
   depot road_bridge mast - site
 )
 (:predicates (robot_at ?s - site) (battery_on_board) (sensor_powered) (robot_weighs_half_a_tonne) (footbridge_planks_rotten) (footbridge_spans_gorge))
 (:action drive_up_to_mast
  :parameters ()
  :precondition (and (robot_at road_bridge))
  :effect (and (not (robot_at road_bridge)) (robot_at mast)))
 (:action load_battery
  :parameters ()
  :precondition (and (robot_at depot))
  :effect (and (battery_on_board)))
 (:action drive_down_to_road_bridge
  :parameters ()
  :precondition (and (robot_at depot))
  :effect (and (not (robot_at depot)) (robot_at road_bridge)))
 (:action cross_footbridge
  :parameters ()
  :precondition (and (robot_at depot))
  :effect (and (not (robot_at depot)) (robot_at mast)))
 (:action swap_battery
  :parameters ()
  :precondition (and (robot_at mast) (battery_on_board))
  :effect (and (sensor_powered) (not (battery_on_board))))
)
