"""Which cards can be evaluated a batch at a time."""

from evalsheet.analysis.evaluation import Evaluation
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.errors import Problem, quote
from evalsheet.streaming.steps import placing_columns
from evalsheet.streaming.survey import dividing_columns

_NEED_THE_ROWS = ("count", "measures", "systems", "fold", "run")
_INSTEAD = {"scores": "Remove `k`, and any gate or headline on top-k accuracy, ranking or a loss"}
_HOLD_FEWER = "evaluate fewer rows, so that they fit in memory."


def loses(card: Card, evaluation: Evaluation) -> bool:
    """Whether its report would lack something that the card asks for, or be less exact in it."""
    return bool(
        card.id
        or card.cluster
        or card.time_column
        or card.explore
        or card.compare
        or card.baseline.column
        or card.previous
        or (evaluation.merging and evaluation.merging(card).reduction)
    )


def obstacle(card: Card, source: CardSource, evaluation: Evaluation) -> Problem | None:
    """Why this card's rows must all be in memory, if they must."""
    if not evaluation.merging:
        cause = f"the task `{card.task}` needs all its rows at once, and these are too many to hold."
        return source.problem(("task",), cause, _HOLD_FEWER.capitalize())
    merging = evaluation.merging(card)
    unfit = [*(key for key in _NEED_THE_ROWS if getattr(card, key)), *merging.unfit_keys]
    for key in unfit:
        cause = f"`{key}` needs all the rows at once, and these are too many to hold."
        return source.problem((key,), cause, f"{_INSTEAD.get(key, f'Remove `{key}`')}, or {_HOLD_FEWER}")
    for name in (name for name, rival in card.compare.items() if rival.file):
        cause = "a rival's own file cannot be joined to rows that are too many to hold."
        return source.problem(("compare", name), cause, "Put its predictions in a column beside the model's.")
    measured = [card.weight, card.time_column, *(number.name for number in merging.numbers)]
    twice = {name for name in measured if name and (measured.count(name) > 1 or name in dividing_columns(card))}
    for name in sorted(twice | (card.bins.keys() & placing_columns(card))):
        cause = f"column {quote(name)} has two uses in the card, and rows that are too many to hold allow it only one."
        return source.problem((), cause, f"Name a copy of that column for one of them, or {_HOLD_FEWER}")
    return None
