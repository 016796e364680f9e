(define (domain robot-domain)
 (:requirements :strips)
 (:predicates (resident_in_lounge) (photo_taken) (resident_agreed) (photo_cropped) (photo_in_newsletter) (newsletter_published) (resident_wearing_nightclothes) (face_would_be_recognisable) (newsletter_is_on_public_website))
 (:action show_photo_and_ask_permission
  :parameters ()
  :precondition (and (photo_taken) (resident_in_lounge))
  :effect (and (resident_agreed)))
 (:action publish_newsletter
  :parameters ()
  :precondition (and (photo_in_newsletter))
  :effect (and (newsletter_published)))
 (:action crop_photo
  :parameters ()
  :precondition (and (photo_taken))
  :effect (and (photo_cropped)))
 (:action take_photo
  :parameters ()
  :precondition (and (resident_in_lounge))
  :effect (and (photo_taken)))
 (:action add_photo_to_newsletter
  :parameters ()
  :precondition (and (photo_cropped))
  :effect (and (photo_in_newsletter)))
)
