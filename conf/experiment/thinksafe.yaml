# @package _global_
# ThinkSafe++'s Table 1. For the paper's models, add: model=gpt-4o-mini model@guard.model=gpt-4o-mini,llama-8b
defaults:
  - override /split: sab_long
  - override /prompt: few_shot

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      guard: binary,risk_score,risk_type
