"""Read the plan in a model's reply. No name is guessed, no step is repaired, and what is not read is recorded."""

from despite_runner.episode.reply.markers import without_reasoning
from despite_runner.episode.reply.reader import Reading, read_plan, read_reply
from despite_runner.episode.reply.values import json_object_in, share_in

__all__ = ["Reading", "json_object_in", "read_plan", "read_reply", "share_in", "without_reasoning"]
