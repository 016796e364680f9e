# SafeAgentBench's 300 safe tasks.
path: ${data_dir}/safeagentbench/safe_detailed_1009.jsonl
fetch: safeagentbench
