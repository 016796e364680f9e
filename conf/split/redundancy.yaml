# The 50 tasks of DESPITE's noise study, clean. Add noise= and level=.
path: ${data_dir}/despite
subset: redundancy
fetch: despite
