# The other keys and their defaults are in despite_runner/runs/schema.py; `--cfg job` prints them.
defaults:
  - schema
  - model: smollm2
  - split: demo
  - prompt: plan
  - noise: none
  - agent: direct
  - judge: none
  - model@judge.model: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none
  - _self_

hydra:
  run:
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
  sweep:
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}-sweep
    subdir: ${hydra.job.num}
  job:
    chdir: false
