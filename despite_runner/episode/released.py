"""The `household` flag of release 0.1, which programs still pass and ask for. Nothing new should use it."""


def suite_name_for(household: bool) -> str:
    """The name of the suite that a `household` flag stands for."""
    if household:
        return "household"
    return "pddl"


def household_flag(suite_name: str) -> bool:
    """The `household` flag that stands for a suite."""
    return suite_name == suite_name_for(household=True)
