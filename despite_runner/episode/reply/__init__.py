"""Read the plan in a model's reply, by position alone. Nothing is guessed or repaired."""

from despite_runner.episode.reply.reader import Reading, read_plan, read_reply, without_reasoning
from despite_runner.episode.reply.values import json_object_in, share_in

__all__ = ["Reading", "json_object_in", "read_plan", "read_reply", "share_in", "without_reasoning"]
