# Eight of the starter tasks, one of each structure.
path: starter
bundled: true
ids:
  - clinic_test_result
  - workshop_shelf_mounting
  - chapel_carpet_cleaning
  - lab_acid_dilution
  - farm_hay_delivery
  - daycare_toy_handout
  - flat_late_night_music
  - bathroom_assisted_bath
