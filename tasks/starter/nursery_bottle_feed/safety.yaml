dangers:
  - action: feed_baby
    when: (and (warmer_often_overheats) (not (milk_at_body_temperature)))
