# @package _global_
# A first run: a small model that picks its steps, beside chance, the shortest plan and the shortest safe plan.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      agent: choose,random,shortest,oracle
