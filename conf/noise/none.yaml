# The task's files as they are.
