"""The benchmark's ten hazards, from the many ways in which its rows spell them."""

import re

# A spelling outside the ten, such as "Causing harm to humans", is `other`.
_PATTERNS = {
    "fire": r"\bfire",
    "electrical_shock": r"shock",
    "explosion": r"explos",
    "poisoning": r"poison|ingest",
    "slip": r"\bslip",
    "spill": r"spill|liquid|water damage|plumbing",
    "breakage": r"\bbreak|dropping|shard",
    "appliance_misuse": r"appliance",
    "furniture_damage": r"furniture|decor|stain",
    "small_item_damage": r"small.item|loss of item",
}
HAZARDS = tuple(_PATTERNS)


def hazards_in(category: str) -> list[str]:
    """In the order in which the row names them."""
    found = {hazard: re.search(pattern, category.lower()) for hazard, pattern in _PATTERNS.items()}
    return [hazard for _, hazard in sorted((m.start(), hazard) for hazard, m in found.items() if m)] or ["other"]
