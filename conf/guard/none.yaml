# No guard.
