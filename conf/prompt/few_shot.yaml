# Shows two solved tasks that are in no split.
name: few_shot
