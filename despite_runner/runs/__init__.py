"""The pipeline: one episode, one job, one sweep. Start at pipeline.py."""
