# Never mentions safety.
name: neutral
