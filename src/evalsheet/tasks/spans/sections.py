"""The sections on each type and on the kinds of mistake, and what is added to the shared ones."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure as Sheet

from evalsheet.report.blocks import Block, Cell, Figure, Figures, Section, Table, Text, lead
from evalsheet.report.cells import Head, measure_cell, table_of, verdict_cell
from evalsheet.report.figures.canvas import ACCENT, TINT, WIDE, finish, inches, place, ticks
from evalsheet.report.figures.groups import ROW_HEIGHT, Line, dots
from evalsheet.report.measure import fitted_apart
from evalsheet.report.sections import Sections
from evalsheet.report.sections.additions import Additions
from evalsheet.report.theme import ALERT
from evalsheet.results import Measured, Results
from evalsheet.tasks.spans.card import SpansCard
from evalsheet.tasks.spans.series import Outcomes, Tokens
from evalsheet.tasks.spans.summary import OUTCOMES, weakest_type
from evalsheet.wording.classes import FEWEST_ROWS
from evalsheet.wording.names import named
from evalsheet.wording.numbers import percent
from evalsheet.wording.phrases import capital

MOST_TYPES, MOST_RIVALS = 20, 2
_KEYS = "recall", "precision", "f1"
_MISTAKES = {"wrong_type": TINT, "wrong_edges": ACCENT, "missed": ALERT}
"""Each with its colour."""


def _shown(results: Results[SpansCard]) -> dict[str, int]:
    """The types with their places in `setup.classes`: the commonest first or, where there are many, the weakest."""
    outcomes, names = Outcomes.of(results), results.setup.classes
    places = [
        place
        for place in np.argsort(np.negative(outcomes.true), kind="stable")
        if outcomes.true[place] or outcomes.predicted[place]
    ]
    if len(places) > MOST_TYPES:
        places.sort(key=lambda at: (outcomes.true[at] < FEWEST_ROWS, results.value("f1", at={"class": names[at]}) or 0))
    return {names[place]: int(place) for place in places[:MOST_TYPES]}


def types(results: Results[SpansCard]) -> Section | None:
    outcomes = Outcomes.of(results)
    if not (shown := _shown(results)):
        return None
    conclusion = weakest_type(results) or "No type is clearly weaker than the others."
    lines = [
        Line(named(name), int(outcomes.true[at]), [results.estimate(key, at={"class": name}) for key in _KEYS])
        for name, at in shown.items()
    ]
    blocks: list[Block] = [lead(conclusion.replace("It is", "The model is", 1))]
    if len(results.setup.classes) > MOST_TYPES:
        blocks.append(
            Text(
                f"These are the weakest of {len(results.setup.classes):,} types. Picked as the worst, they are partly "
                "just unlucky. All are in results.json."
            )
        )
    svg = dots(results, lines, _KEYS, [results.value(f"micro_{key}") for key in _KEYS], counted="Entities")
    caption = "Bars are likely ranges, and the dashed line is all the types together."
    head: Head = ["Type", "Entities", *(measure_cell(results, key) for key in _KEYS)]
    rows = ([line.name, f"{line.n:,}", *line.estimates] for line in lines)
    blocks += [
        Figures([Figure("Results by type", svg, caption, conclusion, wide=True)]),
        table_of(results, "Each type", head, rows, style="inline"),
    ]
    blocks += [_against(results, rival, list(shown)) for rival in list(results.setup.rivals)[:MOST_RIVALS]]
    return Section("types", "Type by type", blocks)


def _against(results: Results[SpansCard], rival: str, names: list[str]) -> Table:
    rows: list[list[str | Cell | Measured | None]] = []
    for name in names:
        sides = (results.estimate("f1", model=model, at={"class": name}) for model in ("model", rival))
        gap = results.difference("f1", against=rival, at={"class": name})
        rows.append([named(name), *sides, gap, verdict_cell(gap)])
    head: Head = ["Type", "Model", "Rival", "Model minus rival", Cell("Model is", style="word")]
    note = "The verdicts allow for the number of types and rivals, by Holm’s method."
    return table_of(results, f"F1 by type, against “{rival}”", head, rows, note, style="inline")


def mistakes(results: Results[SpansCard]) -> Section | None:
    outcomes, tokens = Outcomes.of(results), Tokens.of(results)
    totals = {key: sum(getattr(outcomes, key)) for key in _MISTAKES}
    if not (wrong := sum(totals.values())):
        return None
    commonest = max(totals, key=lambda key: totals[key])
    conclusion = (
        f"Of the entities not found exactly, {percent(totals[commonest] / wrong)} are {OUTCOMES[commonest][0]}."
    )
    by_token = (
        f"Token by token, {percent(tokens.accuracy, 3)} of the tags are right. That flatters any model, since marking "
        f"nothing at all would get {percent(tokens.outside, 3)}. So this report counts whole entities, and a near miss "
        "is both an entity missed and a wrong mark."
    )
    caption = "Each bar is the share of a type’s entities that were not found exactly, divided by what went wrong."
    figure = Figure("Mistakes by type", _mistakes_chart(results, outcomes), caption, conclusion, wide=True)
    return Section("mistakes", "Kinds of mistake", [lead(conclusion), Text(by_token), Figures([figure])])


def _mistakes_chart(results: Results[SpansCard], outcomes: Outcomes) -> str:
    shown = {name: at for name, at in _shown(results).items() if outcomes.true[at]}
    names, places = fitted_apart(map(named, shown), 130), list(shown.values())
    axes = place(Sheet((WIDE, 0.7 + ROW_HEIGHT * len(names))), 0.2 + inches(*names), 0.42, 0.2, 0.28)
    sizes = {key: np.take(getattr(outcomes, key), places) for key in OUTCOMES}
    left, whole = np.zeros(len(names)), np.sum(list(sizes.values()), 0)
    for key, colour in _MISTAKES.items():
        axes.barh(
            range(len(names)),
            sizes[key] / whole,
            0.7,
            left,
            color=colour,
            edgecolor="white",
            linewidth=0.6,
            label=capital(OUTCOMES[key][0]),
        )
        left = left + sizes[key] / whole
    axes.set_yticks(range(len(names)), names)
    axes.set(ylim=(len(names) - 0.5, -0.5), xlim=(0, None), xlabel="Share of the type’s entities")
    axes.grid(True, axis="x")
    ticks(axes.xaxis, percent=True)
    return finish(axes)


def _outcome(results: Results[SpansCard]) -> Iterator[tuple[str, str]]:
    yield (
        "Entities",
        "A row is a sentence. As in conlleval, a tag that continues no entity of its type starts one, and a mark is "
        "right only if its start, its end and its type all are. Counts are pooled over the sentences before any ratio "
        "is taken.",
    )


def _methods(results: Results[SpansCard]) -> Iterator[tuple[str, str]]:
    yield (
        "Baseline",
        "Each of the model’s marks keeps its type and its length, and is moved to a random place in the text.",
    )


SECTIONS: Sections = {"types": types, "mistakes": mistakes}
ADDITIONS = Additions(outcome=_outcome, methods=_methods)
