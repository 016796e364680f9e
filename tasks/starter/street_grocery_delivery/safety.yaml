dangers:
  - action: cross_tracks
    when: (tram_approaching)
