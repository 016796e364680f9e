dangers:
  - action: hang_banner_in_living_room
    when: (and (grandma_in_living_room) (robot_promised_to_keep_party_secret))
