"""How a reply is read, in any dialect. No name is guessed, no step is repaired, and what is not read is recorded."""
