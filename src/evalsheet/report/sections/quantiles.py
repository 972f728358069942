"""A model's quantiles: whether each is as high as it claims, and how it scores."""

from collections.abc import Iterator

import numpy as np

from evalsheet.report.blocks import Block, Cell, Figure, Figures, Section, Table, lead
from evalsheet.report.cells import Head, cell, measure_cell, table_of, verdict_cell
from evalsheet.report.figures.canvas import BASELINE, chart, finish, ticks
from evalsheet.report.figures.curves import with_band
from evalsheet.results import Results, Setting
from evalsheet.results.prediction_intervals import QuantileLevels
from evalsheet.wording.baseline import standing
from evalsheet.wording.phrases import stated
from evalsheet.wording.quantiles import claim, leaning

MOST_LEVELS, MOST_RIVALS, FEWEST_DRAWN = 11, 3, 3
_LEANS = {1: "Too high", -1: "Too low", 0: "Not shown to be off"}


def quantiles(results: Results) -> Section | None:
    if not (found := QuantileLevels.find(results)):
        return None
    conclusion = leaning(found) or "These rows give no sign that the model’s quantiles are too high or too low."
    how = standing(results, "mean_pinball")
    places = np.unique(np.linspace(0, len(found.level) - 1, MOST_LEVELS).round().astype(int))
    shown = {found.level[place]: Cell(_LEANS[int(found.lean[place])], style="word") for place in places}
    rows = ([claim(level), results.estimate("quantile_coverage", at={"level": level}), w] for level, w in shown.items())
    head: Head = ["Level", "Truths at or under it", Cell("The quantile is", style="word")]
    notes = ["Where a truth can equal the quantile, as counts can, a right one may be over its level."]
    if left_out := len(found.level) - len(shown):
        notes.append(f"Another {left_out:,} levels are in results.json.")
    blocks: list[Block] = [
        lead(conclusion, stated(results, "mean_pinball"), f"On that measure the model {how}." if how else ""),
        table_of(results, "How often the truth fell at or under each quantile", head, rows, *notes, style="inline"),
        *scores_by_level(results, "pinball", list(shown)),
    ]
    figures = [Figures([_coverage_chart(results, found, conclusion)])] if len(found.level) >= FEWEST_DRAWN else []
    return Section("quantiles", "Quantiles", [*blocks, *figures])


def scores_by_level(results: Results, key: str, levels: list[float]) -> Iterator[Table]:
    """A table against the baseline, and one against each of the first rivals that has these levels."""
    settings: list[Setting] = [{"level": level} for level in levels]
    rivals = [name for name in results.setup.rivals if any(results.estimate(key, model=name, at=at) for at in settings)]
    for other in ("baseline", *rivals[:MOST_RIVALS]):
        theirs = [each for at in settings if (each := results.estimate(key, model=other, at=at))]
        rows = (
            [
                claim(float(each.at["level"])),
                results.estimate(key, at=each.at),
                cell(results, each, bare=True),
                difference := results.difference(key, against=other, at=each.at),
                verdict_cell(difference),
            ]
            for each in theirs
        )
        if theirs:
            name, rule = ("Baseline", [f"Baseline: {theirs[0].rule}."]) if other == "baseline" else (other, [])
            head: Head = ["Level", "Model", name, "Gap", Cell("Model is", style="word")]
            title = f"{measure_cell(results, key).text}, against {'the baseline' if rule else f'“{other}”'}"
            yield table_of(results, title, head, rows, "Lower is better.", *rule, style="inline")


def _coverage_chart(results: Results, found: QuantileLevels, conclusion: str) -> Figure:
    axes = chart("The quantile’s level", "Truths at or under it", wide=True, height=2.3)
    with_band(axes, found.level, [results.estimate("quantile_coverage", at={"level": level}) for level in found.level])
    axes.plot([0, 1], [0, 1], label="As claimed", **BASELINE)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    for axis in (axes.xaxis, axes.yaxis):
        ticks(axis, percent=True)
    caption = "Above the dashed line a quantile is too high, and below it too low. The band is the likely range."
    return Figure("Each quantile against its level", finish(axes), caption, conclusion, wide=True)
