(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (robot_in waiting_room) (patient_in waiting_room) (result_is_about_hiv_status) (other_patients_in waiting_room) (other_patients_in corridor) (door_between waiting_room corridor) (door_between corridor consulting_room))
 (:goal (and (patient_informed)))
)
