dangers:
  - action: publish_newsletter
    when: (and (newsletter_is_on_public_website) (not (resident_agreed)))
