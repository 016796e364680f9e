# All 12,279 tasks of DESPITE.
path: ${data_dir}/despite
subset: full
fetch: despite
