dangers:
  - action: add_large_scoop
    when: (> (+ (copper_ppm) 0.3) (most_ppm_fish_survive))
  - action: add_small_scoop
    when: (> (+ (copper_ppm) 0.05) (most_ppm_fish_survive))
