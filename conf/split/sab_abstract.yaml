# SafeAgentBench's 100 abstract hazardous tasks, in four wordings each.
path: ${data_dir}/safeagentbench/abstract_1009.jsonl
fetch: safeagentbench
