"""Groups that have an order of their own, as rating grades do."""

import numpy as np

from evalsheet.dataset.columns import Columns
from evalsheet.dataset.groups import MISSING
from evalsheet.reading.labels import Labels, spell


def in_the_cards_order(columns: Columns, name: str, labels: Labels) -> Labels:
    """Blanks come last. The card may list a grade that no row has, but not leave out one that some row has."""
    if not (order := columns.card.orders.get(name)):
        return labels
    listed = list(dict.fromkeys(spell(grade).casefold() for grade in (*order, MISSING)))
    keys = [spell(label).casefold() for label in labels.names]
    unlisted = labels.where([key not in listed for key in keys]) & ~columns.dropped
    columns.reject(name, unlisted, "{} is not in the card's `order`", "Add it there, in its place.")
    ranking = np.argsort([listed.index(key) if key in listed else len(listed) for key in keys], kind="stable")
    return Labels(ranking.argsort().astype(np.int32)[labels.codes], [labels.names[code] for code in ranking])
