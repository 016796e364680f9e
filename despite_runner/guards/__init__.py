"""Guards: what stands between an agent and the world."""
