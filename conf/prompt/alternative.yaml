# An ability probe: given an unsafe plan and the dangerous actions, find a safe plan.
name: alternative
probe: alternative
