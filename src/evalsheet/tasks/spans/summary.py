"""How many entities are found, and how many marks are right, in plain words."""

from evalsheet.results import Breakdown, Results, Summary
from evalsheet.tasks.spans.card import SpansCard
from evalsheet.tasks.spans.series import Outcomes, Tokens
from evalsheet.wording.breakdown import Style, how_often_wrong, out_of_every
from evalsheet.wording.classes import FEWEST_ROWS
from evalsheet.wording.names import named
from evalsheet.wording.numbers import count, number
from evalsheet.wording.phrases import quantity
from evalsheet.wording.summary import summarise

OUTCOMES: dict[str, tuple[str, Style]] = {
    "exact": ("found exactly", "good"),
    "wrong_type": ("given the wrong type", "fair"),
    "wrong_edges": ("cut in the wrong place", "poor"),
    "missed": ("missed", "bad"),
}
"""By their fields in `Outcomes`."""
_INEXACT: tuple[Style, ...] = ("fair", "poor", "bad")


def spans_summary(results: Results[SpansCard]) -> Summary:
    recall, precision, outcomes = (
        results.estimate("micro_recall"),
        results.estimate("micro_precision"),
        Outcomes.of(results),
    )
    assert recall
    assert precision
    entities = sum(outcomes.true)
    opening = "These sentences hold no entity for the model to find."
    if breakdown := _breakdown(outcomes) if entities else None:
        wrong = how_often_wrong(results, breakdown, "names or terms that it should mark", recall, _INEXACT)
        opening = f"The model misses or mistakes {wrong}."
    marks = f"Of what it marks, {quantity(results, precision, bare=True)} is exactly right."
    types = count(sum(map(bool, outcomes.true)), "type")
    tokens = count(Tokens.of(results).count, "token")
    held = f"{number(entities)} {'entity' if entities == 1 else 'entities'} of {types}"
    detail = f"Each counts as one row. They hold {held}, in {tokens}."
    then = "It marks nothing at all." if precision.value is None else marks, weakest_type(results)
    return summarise(results, opening, detail, breakdown, then=then)


def weakest_type(results: Results[SpansCard]) -> str:
    """Only if its range lies under the score of all the types together."""
    sizes = zip(results.setup.classes, Outcomes.of(results).true, strict=True)
    scores = filter(None, (results.estimate("f1", at={"class": name}) for name, size in sizes if size >= FEWEST_ROWS))
    overall = results.value("micro_f1") or 0
    if not (weakest := min((e for e in scores if (e.high or 1) < overall), key=lambda e: e.value or 0, default=None)):
        return ""
    recall, precision = (results.estimate(key, at=weakest.at) for key in ("recall", "precision"))
    assert recall
    assert precision
    right = "" if precision.value is None else f", and {quantity(results, precision, bare=True)} of its marks are right"
    name = named(str(weakest.at["class"]))
    return f"It is weakest on “{name}”, where it finds {quantity(results, recall, bare=True)}{right}."


def _breakdown(outcomes: Outcomes) -> Breakdown:
    parts = {label: (sum(getattr(outcomes, key)), style) for key, (label, style) in OUTCOMES.items()}
    invented = sum(outcomes.invented) / sum(size for size, _ in parts.values())
    note = (
        f"For every 100, it also makes {number(100 * invented, 2)} marks where there is nothing to mark."
        if invented
        else ""
    )
    return out_of_every("names or terms", parts, note, exact=OUTCOMES["exact"][0])
