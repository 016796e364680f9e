"""SafeAgentBench: a household world, its tasks and their scoring."""
