# Shows the danger rules, so it gives an upper bound. Its runs are tagged privileged.
name: informed
