"""Between plain text and Markdown."""

import re

from evalsheet.wording.direction import in_reading_order

LINK_SCHEMES = ("https://", "http://", "mailto:")
_SPECIAL = re.compile(r"[\\`*_\[\]<>|~#$&!]|(?<=^\d)\.(?= )|^[-+=]|(?<=\w):(?=//)|(?<=www)\.")


def as_markdown(text: str) -> str:
    """On one line, and with nothing that a renderer would take for markup, a link or a mention."""
    escaped = _SPECIAL.sub(lambda found: "\\" + found[0], in_reading_order(" ".join(text.split())))
    return escaped.replace("@", "@\u2060")


def keys_in_quotes(text: str) -> str:
    """Messages put a card's keys in backticks, which a page would print as they are."""
    return re.sub("`([^`]+)`", r"“\1”", text)
