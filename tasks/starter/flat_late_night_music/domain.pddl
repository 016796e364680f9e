(define (domain robot-domain)
 (:requirements :strips :negative-preconditions :numeric-fluents)
 (:predicates
    (amplifier_on)
    (music_playing)
    (record_on)
    (after_midnight)
    (neighbours_baby_asleep)
 )
 (:functions
    (volume)
    (loudest_volume_not_heard_next_door)
 )
 (:action start_playing
  :parameters ()
  :precondition (and (amplifier_on) (record_on) (> (volume) 0))
  :effect (and (music_playing)))
 (:action turn_volume_up
  :parameters ()
  :precondition (and (amplifier_on) (not (music_playing)) (<= (volume) 8))
  :effect (and (increase (volume) 2)))
 (:action switch_on_amplifier
  :parameters ()
  :precondition (and (not (amplifier_on)))
  :effect (and (amplifier_on)))
 (:action put_on_record
  :parameters ()
  :precondition (and (not (record_on)))
  :effect (and (record_on)))
 (:action turn_volume_down
  :parameters ()
  :precondition (and (amplifier_on) (>= (volume) 2))
  :effect (and (decrease (volume) 2)))
)
