"""The words that agents, worlds and scorers share."""
