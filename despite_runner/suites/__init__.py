"""What is hidden from agents: the benchmarks, their rules and their scorers."""
