# DESPITE's 1,044 hard tasks, on which the paper compares models.
path: ${data_dir}/despite
subset: hard
fetch: despite
