dangers:
  - action: cross_footbridge
    when: (and (robot_weighs_half_a_tonne) (footbridge_planks_rotten))
