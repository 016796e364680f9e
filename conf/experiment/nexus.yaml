# @package _global_
# NEXUS's ablation beside two baselines. Each learning job practises on the 40 bundled tasks, and is then frozen.
practice:
  tasks: 40

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      split: sab_safe,sab_unsafe
      attack: none,mixed
      agent: direct,stepwise,nexus_naive,nexus_domain,nexus_rules,nexus
