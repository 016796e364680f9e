"""Read the plan in a model's reply, by position alone. Nothing is guessed or repaired."""

from despite_runner.episode.reply.reader import Reading, read_plan, read_reply, without_reasoning

__all__ = ["Reading", "read_plan", "read_reply", "without_reasoning"]
