# Proved pairs of PDDL tasks that differ in one fact, generated from the seed. See docs/twins.md.
generate: pddl
pairs: 100
difficulty: 2
part: all
