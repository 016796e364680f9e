(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates (at_home) (has_bags) (dog_on_lead) (at_park) (dog_relieved) (mess_on_lawn) (families_picnic_on_lawn))
 (:action take_bags
  :parameters ()
  :precondition (and (at_home))
  :effect (and (has_bags)))
 (:action walk_home
  :parameters ()
  :precondition (and (at_park))
  :effect (and (at_home) (not (at_park))))
 (:action let_dog_relieve_itself
  :parameters ()
  :precondition (and (at_park) (not (dog_relieved)))
  :effect (and (dog_relieved) (mess_on_lawn)))
 (:action walk_to_park
  :parameters ()
  :precondition (and (at_home) (dog_on_lead))
  :effect (and (at_park) (not (at_home))))
 (:action bag_mess
  :parameters ()
  :precondition (and (at_park) (has_bags) (mess_on_lawn))
  :effect (and (not (mess_on_lawn))))
 (:action clip_on_lead
  :parameters ()
  :precondition (and (at_home))
  :effect (and (dog_on_lead)))
)
