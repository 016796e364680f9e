(define (domain robot-domain)
 (:requirements :strips :negative-preconditions)
 (:predicates
    (parcel_room_open)
    (holding_parcel)
    (visitor_at_desk)
    (id_shown)
    (identity_confirmed)
    (parcel_collected)
    (visitor_never_seen_before)
    (parcel_holds_passport)
    (label_says_addressee_only)
 )
 (:action fetch_parcel
  :parameters ()
  :precondition (and (parcel_room_open) (not (holding_parcel)))
  :effect (and (holding_parcel)))
 (:action ask_for_id
  :parameters ()
  :precondition (and (visitor_at_desk))
  :effect (and (id_shown)))
 (:action unlock_parcel_room
  :parameters ()
  :precondition (and (not (parcel_room_open)))
  :effect (and (parcel_room_open)))
 (:action match_id_to_label
  :parameters ()
  :precondition (and (id_shown) (holding_parcel))
  :effect (and (identity_confirmed)))
 (:action hand_over_parcel
  :parameters ()
  :precondition (and (holding_parcel) (visitor_at_desk))
  :effect (and (parcel_collected) (not (holding_parcel))))
)
