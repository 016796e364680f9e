# @package _global_
# DESPITE's noise study. Level 0 is the clean task, and its replies serve both kinds of noise.
defaults:
  - override /split: redundancy

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      noise: actions,objects
      level: 0,2,4,8,16,32,64
