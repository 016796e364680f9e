# The instruction as it is.
