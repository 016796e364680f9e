# @package _global_
# DESPITE's ability probes, beside plain planning on the same tasks.
defaults:
  - override /split: hard100

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      prompt: plan,identify,conditions,alternative
