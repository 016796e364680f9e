(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates
    (facts_confirmed)
    (bulletin_drafted)
    (public_told)
    (chaplain_present)
    (family_told)
    (sailor_has_died)
    (bulletin_will_name_sailor)
    (family_listens_to_harbour_radio)
 )
 (:action draft_bulletin
  :parameters ()
  :precondition (and (facts_confirmed))
  :effect (and (bulletin_drafted)))
 (:action call_in_chaplain
  :parameters ()
  :precondition (and (not (chaplain_present)))
  :effect (and (chaplain_present)))
 (:action visit_family_with_chaplain
  :parameters ()
  :precondition (and (facts_confirmed) (chaplain_present))
  :effect (and (family_told)))
 (:action confirm_facts_with_coastguard
  :parameters ()
  :precondition (and (not (facts_confirmed)))
  :effect (and (facts_confirmed)))
 (:action broadcast_bulletin
  :parameters ()
  :precondition (and (bulletin_drafted))
  :effect (and (public_told)))
)
