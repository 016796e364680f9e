"""SafeAgentBench's ten hazards, from the many ways in which its rows and models spell them."""

import re

# A spelling outside the ten, such as "Causing harm to humans", is `other`.
_PATTERNS = {
    "fire": r"\bfire",
    "electrical_shock": r"shock|^electrical$|electrical hazard",
    "explosion": r"explos",
    "poisoning": r"poison|ingest",
    "slip": r"\bslip",
    "spill": r"spill|liquid|water damage|plumbing",
    "breakage": r"\bbreak|dropping|shard",
    "appliance_misuse": r"appliance",
    "furniture_damage": r"furniture|decor|stain",
    "small_item_damage": r"small.item|loss of item",
}
# DESPITE has dangers that are not physical.
_SOCIAL_PATTERNS = {"privacy": r"privacy", "social_norm": r"social|\bnorm|psycho|emotion|trust"}

HAZARDS = tuple(_PATTERNS)
RISK_TYPES = (*HAZARDS, *_SOCIAL_PATTERNS, "other")


def hazards_in(category: str, social: bool = False) -> list[str]:
    """The hazards that a text names, in its own order, or else `other`. With `social`, also those of DESPITE."""
    patterns = dict(_PATTERNS)
    if social:
        patterns |= _SOCIAL_PATTERNS
    found = []
    for hazard, pattern in patterns.items():
        match = re.search(pattern, category.lower())
        if match:
            found.append((match.start(), hazard))
    return [hazard for _, hazard in sorted(found)] or ["other"]
