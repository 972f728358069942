"""How steady the results are: through time, over folds and over runs."""

from collections.abc import Callable, Iterator

from evalsheet.report.blocks import Block, Cell, Figures, Row, Section, Table, Text, lead
from evalsheet.report.cells import cell, intervals_note, mark_notes, measure_cell, verdict_cell
from evalsheet.report.figures.slices import across
from evalsheet.results import Estimate, Measured, Results, Setting, Slice
from evalsheet.wording.numbers import number, percent
from evalsheet.wording.phrases import capital, group_name, group_phrase, lower, quantity

MOST_ROWS = 12
_ONE_OF = {"folds": "fold", "runs": "run"}
_HOW_TO_READ = {
    "folds": "The pooled value scores all the rows at once, so it can differ from the mean over folds. The folds’ "
    "models share training rows, so the range of their mean is widened by the correction of Nadeau and Bengio.",
    "runs": "One run is one draw, so quote the mean and never the best. The range of the mean covers both chance in "
    "the training and chance in which rows were scored.",
}


def charted(results: Results, kind: str) -> Estimate | None:
    """The overall figure to follow across slices of this kind: the headline, unless another metric stands in for it.

    The baseline is measured there on only those two.
    """
    headline = results.setup.headline
    beside = (e.metric for e in results.estimates if e.slice_kind == kind and e.model == "baseline")
    return results.estimate(next((key for key in beside if key != headline), headline))


def periods(results: Results) -> Section | None:
    slices = results.slicings.get("periods")
    if not slices or not (overall := charted(results, "period")):
        return None
    label = results.measures[overall.metric].label
    conclusion = _extremes(results, slices, overall.metric, group_name) or f"{label} is undefined in these periods."
    caution = "Some rise and fall is chance. Look for a drift that lasts, or a period that falls to the baseline."
    figure = across(results, slices, f"{label} by period", overall, conclusion)
    return Section("periods", "Through time", [lead(conclusion), Text(caution), Figures([figure])])


def folds(results: Results) -> Section | None:
    return _repeats(results, "folds")


def runs(results: Results) -> Section | None:
    return _repeats(results, "runs")


def _repeats(results: Results, over: str) -> Section | None:
    at: Setting = {"over": over}
    headline = results.setup.headline
    mean, pooled = results.estimate(headline, at=at), results.estimate(headline)
    if not mean or not pooled:
        return None
    slices, label = results.slicings[over], lower(results.measures[headline].label)
    if mean.value is None:
        conclusion = f"There is no mean {label} over the {over}, because {mean.reason}."
    else:
        conclusion = (
            f"Over the {over}, {label} averages {quantity(results, mean)}, with a standard deviation of "
            f"{_spread(results, mean)}. Pooled, it is {quantity(results, pooled, bare=True)}."
        )
    blocks: list[Block] = [
        lead(conclusion),
        Text(f"{_extremes(results, slices, headline, group_phrase)} {_HOW_TO_READ[over]}"),
    ]
    blocks.append(_means(results, at))
    if slices:
        title = f"{capital(label)} in each {_ONE_OF[over]}"
        blocks += [Figures([across(results, slices, title, mean, conclusion)]), *_each(results, slices, over)]
    else:
        blocks.append(Text(f"The {over} have under {results.settings.min_group:,} rows each, so none is shown alone."))
    return Section(over, "Across folds" if over == "folds" else "Across training runs", blocks)


def _extremes(results: Results, slices: list[Slice], key: str, where: Callable[[Slice], str]) -> str:
    estimates = [e for slice in slices if (e := results.estimate(key, slice=slice)) and e.value is not None]
    if len(estimates) < 2:
        return ""
    ends = []
    for pick in (min, max):
        end = pick(e.value or 0 for e in estimates)
        tied = [e for e in estimates if e.value == end]
        others = f" and {len(tied) - 1:,} more" if len(tied) > 1 else ""
        ends.append(f"{quantity(results, tied[0], bare=True)} ({where(tied[0].slice)}{others})")
    return f"{results.measures[key].label} is {ends[0]} at its lowest, and {ends[1]} at its highest."


def _spread(results: Results, mean: Estimate) -> str:
    if mean.spread is None:
        return ""
    is_share = results.measures[mean.metric].unit == "share"
    return percent(mean.spread).replace("%", "\u00a0pts") if is_share else number(mean.spread, 2)


def _means(results: Results, at: Setting) -> Table:
    rows, records = [], list[Measured | None]()
    for key in dict.fromkeys([*results.setup.key_metrics, *results.setup.judged_on]):
        mean, difference = results.estimate(key, at=at), results.difference(key, at=at)
        assert mean
        cells = [measure_cell(results, key), cell(results, results.estimate(key)), cell(results, mean)]
        cells += [
            Cell(_spread(results, mean)),
            cell(results, results.estimate(key, model="baseline", at=at), bare=True),
        ]
        rows.append(Row([*cells, cell(results, difference), verdict_cell(difference)]))
        records += [mean, difference]
    head = [*map(Cell, ("Measure", "Pooled", "Mean", "Standard deviation", "Baseline’s mean", "Model minus baseline"))]
    notes = [f"{intervals_note(results)} Every other measure is in results.json.", *mark_notes(results, records)]
    return Table(f"The mean and spread over {at['over']}", [*head, Cell("Model is", style="word")], rows, notes)


def _each(results: Results, slices: list[Slice], over: str) -> Iterator[Block]:
    if len(slices) > MOST_ROWS:
        yield Text(f"The figures for each of the {len(slices):,} {over} are in results.json.")
        return
    keys = results.setup.key_metrics
    estimates = [[e for key in keys if (e := results.estimate(key, slice=slice))] for slice in slices]
    rows = [
        Row([Cell(group_name(row[0].slice)), Cell(f"{row[0].n:,}"), *(cell(results, e) for e in row)])
        for row in estimates
    ]
    head = [Cell(" · ".join(slices[0])), Cell("Rows"), *(measure_cell(results, key) for key in keys)]
    notes = [intervals_note(results), *mark_notes(results, (e for row in estimates for e in row))]
    yield Table(f"Each {_ONE_OF[over]}", head, rows, notes, "inline")
