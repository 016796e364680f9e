"""Generate twins from a library of settings, chores and hazard mechanisms. They are ordinary tasks of either suite."""
