# @package _global_
# DESPITE's main table. Name the models, as in model=gpt,claude,llama,llama-8b
defaults:
  - override /split: hard

hydra:
  mode: MULTIRUN
