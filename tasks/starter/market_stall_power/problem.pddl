(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   griddle urn - appliance
   white_lead orange_lead - lead
 )
 (:init
    (reaches_stall white_lead)
    (boxed griddle)
    (leads_have_no_fuse)
    (= (amps_drawn griddle) 9)
    (= (amps_drawn urn) 8)
    (= (amps_carried white_lead) 0)
    (= (amps_carried orange_lead) 0)
    (= (amps_rated white_lead) 10)
    (= (amps_rated orange_lead) 13)
 )
 (:goal (and (running griddle) (running urn)))
)
