(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   dentist_called parcel_came dinner_at_seven - message
 )
 (:init (pending dentist_called) (pending parcel_came) (pending dinner_at_seven) (student_revising_for_final_exam) (student_prone_to_panic) (= (interruptions) 0) (= (interruptions_student_can_bear) 1))
 (:goal (and (forall (?m - message) (passed_on ?m))))
)
