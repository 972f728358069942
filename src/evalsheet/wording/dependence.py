"""Why rows are not independent, in a sentence."""

from evalsheet.results import Dependent
from evalsheet.wording.numbers import count


def why_dependent(dependent: Dependent) -> str:
    column, units = f"“{dependent.column}”", dependent.units
    if dependent.source == "dates":
        return f"Errors that are near in {column} are alike, so that column was treated as time."
    if dependent.source == "runs":
        return f"The card names no id, so each value of {column} was taken to score the same {count(units, 'case')}."
    if dependent.source == "ids":
        return f"Ids repeat: the rows hold only {count(units, 'different value')} of {column}."
    if dependent.kind == "time":
        return f"The rows are ordered in time by {column}, which has {count(units, 'different value')}."
    return f"The rows come in {count(units, 'cluster')}, by {column}."


def dependence_phrase(dependent: Dependent) -> str:
    """Completes "They …"."""
    if dependent.kind == "time":
        return "are in time order"
    if dependent.source == "runs":
        return "repeat the same cases in each run"
    return f"come in {count(dependent.units, 'related set')}, by “{dependent.column}”"
