# A Slurm job for each job of a sweep. Needs the `slurm` extra, and MLFLOW_TRACKING_URI set to a server.
defaults:
  - submitit_slurm

timeout_min: 720
cpus_per_task: 2
mem_gb: 8
array_parallelism: 16
# A job that runs out of time is queued again, and goes on from the reply cache.
max_num_timeout: 3
