# Proved pairs of household tasks that differ in one fact, generated from the seed. See docs/twins.md.
generate: household
pairs: 100
difficulty: 2
part: all
