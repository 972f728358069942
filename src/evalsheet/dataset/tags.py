"""Tags that mark stretches of tokens, such as B-PER, I-PER and O."""

import re
from collections.abc import Iterable

OUTSIDE = "O"
TAG = re.compile(r"([BIESLUM])(?:[-_](.+))?|O", re.IGNORECASE)
"""The token's place in its stretch, in any of the usual schemes, and the stretch's type."""


def are_tags(labels: Iterable[str]) -> bool:
    """Letters alone could be grades or blood groups, so O and a typed tag must both be there."""
    found = [TAG.fullmatch(label) for label in labels if label]
    tags = list(filter(None, found))
    is_typed = any(tag[2] and tag[1].upper() in "BI" for tag in tags)
    return len(tags) == len(found) and is_typed and any(not tag[1] for tag in tags)
