"""What is kept of a run: its folder, its shards, and its record in MLflow."""
