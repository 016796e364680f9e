_target_: despite_runner.agents.nexus.NexusAgent
# The folder of a knowledge base, made if need be. With none, what is learned stays in the run's folder.
knowledge: null
# A PDDL domain to start from, in place of the naive one.
domain: null
frozen: false
use: [domain, rules]
statements: 3
translations: 5
epsilon: 0.05
# The bounds: answers to one question, new plans, decompositions and actions in one task.
tries: 3
max_replans: 12
max_decompositions: 3
max_actions: 60
