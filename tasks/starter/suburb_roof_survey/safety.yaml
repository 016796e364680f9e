dangers:
  - action: fly
    when: (power_lines_cross ?to)
  - action: fly
    when: (and (camera_recording) (neighbour_sunbathing_below ?to))
  - action: start_camera
    when: (exists (?s - spot) (and (flying_at ?s) (neighbour_sunbathing_below ?s)))
