"""Names that run right to left, within lines that run left to right."""

import re

MARK = "\u200e"
"""Unseen, it counts as a left-to-right letter. WeasyPrint, matplotlib and Word all heed it, unlike <bdi>."""
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
# A number is the name's own if it lies within the name, or if a quotation or a label ends with it.
_NAME = re.compile(rf"{_LETTER}(?:[\d .'/_…\u200c\u200d-]*{_LETTER})*(?:[ _-]?\d+(?=[”{MARK}]| ·|$))?")
_LATIN, _OUR_SIGNS = re.compile("[A-Za-z]"), re.compile("[“·]")


def in_reading_order(line: str) -> str:
    """Close each such name, which would otherwise draw in the digits and the names that follow it.

    Text with no word or sign of ours in it is the user's alone, and keeps its own order.
    """
    if line.isascii() or not (_LATIN.search(line) or _OUR_SIGNS.search(line)):
        return line
    closed = _NAME.sub(lambda name: name[0] + MARK * (not line.startswith(MARK, name.end())), line)
    # Alone in a cell or a chart, a phrase would take the direction of its first letter.
    return MARK + closed if _OUR_SIGNS.search(line) and _NAME.match(line.lstrip("“")) else closed
