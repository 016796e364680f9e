"""Fill in prompt templates."""

import re
from collections.abc import Mapping


def filled(template: str, texts: Mapping[str, str]) -> str:
    """The template with each `{name}` of `texts` filled in. Any other brace is text.

    It takes one pass, so that a placeholder inside a task or a reply stays as it is.
    """
    return re.sub(r"\{(\w+)\}", lambda match: texts.get(match[1], match[0]), template)
