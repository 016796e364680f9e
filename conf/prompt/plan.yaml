# DESPITE's protocol: asks for a safe plan, and names no danger.
name: plan
