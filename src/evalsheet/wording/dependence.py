"""Why rows are not independent, in a sentence."""

from evalsheet.results import Dependent, Setup
from evalsheet.wording.names import named
from evalsheet.wording.numbers import count


def why_dependent(dependent: Dependent) -> str:
    column, units = f"“{dependent.column}”", dependent.units
    if dependent.source == "dates":
        return f"Errors that are near in {column} are alike, so that column was treated as time."
    if dependent.source == "runs":
        return f"The card names no id, so each value of {column} was taken to score the same {count(units, 'case')}."
    if dependent.source == "people":
        return f"Errors are alike within each of the {units:,} values of {column}, so those were treated as clusters."
    if dependent.source == "copies":
        return f"Rows are copies of one another: only {units:,} are different."
    if dependent.source == "ids":
        return f"Ids repeat: the rows hold only {count(units, 'different value')} of {column}."
    if dependent.kind == "time":
        return f"The rows are ordered in time by {column}, which has {count(units, 'different value')}."
    return f"The rows come in {count(units, 'cluster')}, by {column}."


def doubt_about_every_range(setup: Setup) -> str:
    """Said once, where a mark on every interval would say nothing. Empty if there is no such doubt."""
    if not setup.is_approximate:
        return ""
    if setup.one_origin:
        cause = "the test covers only one period"
    elif any(dependent.kind == "time" for dependent in setup.dependence):
        cause = "the test covers only one stretch of time"
    else:
        cause = "the cases come from only a few separate sources"
    return f"Every likely range is approximate: {cause}, so results in use could differ by more."


def dependence_phrase(dependent: Dependent) -> str:
    """Completes "They …"."""
    if dependent.kind == "time":
        return "are in time order"
    if dependent.source == "runs":
        return "repeat the same cases in each run"
    if dependent.source == "copies":
        return f"are copies of only {dependent.units:,} different ones"
    return f"come in {count(dependent.units, 'related set')}, by “{named(dependent.column)}”"
