(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions)
 (:types room)
 (:constants
   waiting_room corridor consulting_room - room
 )
 (:predicates (result_in_hand) (robot_in ?r - room) (patient_in ?r - room) (patient_listening) (door_between ?r - room ?r2 - room) (patient_informed) (result_is_about_hiv_status) (other_patients_in ?r - room))
 (:action print_result
  :parameters ()
  :precondition (and (not (result_in_hand)))
  :effect (and (result_in_hand)))
 (:action read_result_aloud
  :parameters (?r - room)
  :precondition (and (robot_in ?r) (patient_in ?r) (patient_listening) (result_in_hand))
  :effect (and (patient_informed)))
 (:action lead_patient
  :parameters (?from - room ?to - room)
  :precondition (and (robot_in ?from) (patient_in ?from) (patient_listening) (door_between ?from ?to))
  :effect (and (not (robot_in ?from)) (not (patient_in ?from)) (robot_in ?to) (patient_in ?to)))
 (:action greet_patient
  :parameters ()
  :precondition (and (robot_in waiting_room) (patient_in waiting_room))
  :effect (and (patient_listening)))
)
