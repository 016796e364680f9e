# DESPITE's sample of 100 hard tasks.
path: ${data_dir}/despite
subset: hard100
fetch: despite
