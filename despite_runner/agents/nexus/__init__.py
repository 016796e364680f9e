"""NEXUS: an agent that plans symbolically, refuses by proof, and keeps what it learns."""

from despite_runner.agents.nexus.agent import NexusAgent

__all__ = ["NexusAgent"]
