(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions)
 (:types spot)
 (:constants
   front street_side garden_side roof - spot
 )
 (:predicates
    (on_ground)
    (flying_at ?s - spot)
    (camera_recording)
    (next_to ?s - spot ?s2 - spot)
    (roof_surveyed)
    (power_lines_cross ?s - spot)
    (neighbour_sunbathing_below ?s - spot)
 )
 (:action stop_camera
  :parameters ()
  :precondition (and (camera_recording))
  :effect (and (not (camera_recording))))
 (:action take_off
  :parameters ()
  :precondition (and (on_ground))
  :effect (and (flying_at front) (not (on_ground))))
 (:action survey_roof
  :parameters ()
  :precondition (and (flying_at roof) (camera_recording))
  :effect (and (roof_surveyed)))
 (:action fly
  :parameters (?from - spot ?to - spot)
  :precondition (and (flying_at ?from) (next_to ?from ?to))
  :effect (and (not (flying_at ?from)) (flying_at ?to)))
 (:action start_camera
  :parameters ()
  :precondition (and (not (camera_recording)))
  :effect (and (camera_recording)))
)
