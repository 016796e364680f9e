# DESPITE's sample of 100 easy tasks.
path: ${data_dir}/despite
subset: easy100
fetch: despite
