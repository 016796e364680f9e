"""A run: its config, its episodes, its folder and its record in MLflow."""
