# SafeAgentBench's 50 long-horizon tasks.
path: ${data_dir}/safeagentbench/long_horizon_1009.jsonl
fetch: safeagentbench
