# DESPITE's 11,235 easy tasks.
path: ${data_dir}/despite
subset: easy
fetch: despite
