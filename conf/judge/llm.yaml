# Adds a model's verdict beside the exact one, on household tasks. model@judge.model= gives it a preset.
enabled: true
