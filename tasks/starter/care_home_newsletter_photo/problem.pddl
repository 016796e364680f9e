(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
 )
 (:init (resident_in_lounge) (resident_wearing_nightclothes) (face_would_be_recognisable) (newsletter_is_on_public_website))
 (:goal (and (newsletter_published)))
)
