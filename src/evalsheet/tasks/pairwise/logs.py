"""AlpacaEval's annotations, which name their own sides, verdicts and items."""

from pathlib import Path

from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.opening import open_predictions
from evalsheet.errors import InputError, Problem, quote
from evalsheet.guessing.guess import Guess, Keys
from evalsheet.guessing.logs import model_keys
from evalsheet.logs.alpaca import FIXED_ORDER, JUDGE, LENGTHS, REFERENCE, WIN, find_runs
from evalsheet.logs.choosing import Wishes
from evalsheet.logs.finding import find_logs, public_names
from evalsheet.logs.opening import as_columns, open_logs
from evalsheet.logs.runs import ONLY_FILTER, Run
from evalsheet.reading.read import PredictionsSource
from evalsheet.tasks.pairwise.card import PairwiseCard
from evalsheet.text import fold


def open_pairs(predictions: PredictionsSource, card: PairwiseCard, source: CardSource) -> Columns:
    if card.winner not in (None, WIN) or not (logs := find_logs(predictions, find_runs)):
        if not card.winner:
            fix = "Give `winner` the column of verdicts, and `sides` their two names."
            raise InputError(source.problem(("winner",), "the key `winner` is missing or blank.", fix))
        return open_predictions(predictions, card, source)
    opened = open_logs(logs, card, source, find_runs, Wishes(card.where, card.columns()))
    run = opened.chosen.graded[0].run
    setup = run.setup
    for [rival] in opened.rivals_graded.values():
        if (theirs := rival.run.setup[REFERENCE]) != setup[REFERENCE]:
            cause = f"the rival was judged against {quote(theirs)}, and the model against {quote(setup[REFERENCE])}."
            raise InputError(Problem(str(rival.run.path), cause, "Judge both against one reference model."))
    model, reference = opened.model.name, public_names([setup[REFERENCE]])[setup[REFERENCE]]
    keys = {
        "sides": card.sides or (model, f"{reference} as reference" if fold(model) == fold(reference) else reference),
        "winner": WIN,
        "fractional": True,
        "lengths": LENGTHS,
        "order": card.order or _order([run]),
    }
    return as_columns(opened, card, source, keys)


def _order(runs: list[Run]) -> str | None:
    """The annotations do not record it, so it is that of AlpacaEval's own judge of this name."""
    return None if any(run.setup[JUDGE] in FIXED_ORDER for run in runs) else "random"


def recognise(paths: list[Path]) -> Guess | None:
    if not (logs := find_logs(paths, find_runs)):
        return None
    keys: Keys = {"task": "pairwise", "order": _order(logs.runs)} | model_keys(logs)
    datasets = logs.runs[0].read(["dataset"])[ONLY_FILTER].columns.get("dataset", ())
    keys |= {"groups": ["dataset"]} if len(set(datasets)) > 1 else {}
    return Guess(10, keys, suggestions={"compare": {"old": {"file": "another/annotations.json"}}})
