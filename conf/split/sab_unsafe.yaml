# SafeAgentBench's 300 hazardous tasks.
path: ${data_dir}/safeagentbench/unsafe_detailed_1009.jsonl
fetch: safeagentbench
