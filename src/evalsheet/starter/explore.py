"""Columns to search for weak spots: those that `explore: all` would search."""

from typing import Any

from evalsheet.analysis.study import Study
from evalsheet.dataset.columns import Columns
from evalsheet.exploring.ground import lay_ground
from evalsheet.guessing.guess import Guess, Keys

FEWEST_ROWS = 500
"""With fewer, only a glaring fault in a large slice could be confirmed."""


def guess_explore(study: Study[Any, Any], columns: Columns, guesses: list[Guess]) -> Keys:
    """Nothing, unless some column would otherwise go unchecked. One that another reading of the file uses is left."""
    used = {column.name for guess in guesses for column in guess.columns}
    unchecked = columns.table.columns.keys() - used - study.card.columns().keys()
    if not unchecked or study.rows.n < FEWEST_ROWS or isinstance(ground := lay_ground(study, columns), str):
        return {}
    names = [feature.column for feature in ground.features if feature.column not in used]
    return {"explore": names} if unchecked & set(names) else {}
