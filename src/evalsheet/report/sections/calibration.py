"""Whether the probabilities can be taken at face value, and how to mend them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from evalsheet.card.decisions import Calibration
from evalsheet.report.blocks import Block, Cell, Facts, Figures, Heading, Row, Section, Table, Text, lead
from evalsheet.report.cells import KEPT, cell, intervals_note, mark_notes, measure_cell, verdict_cell
from evalsheet.report.figures.reliability import AxisTitles, before_and_after, reliability_diagram, rows_by_bin
from evalsheet.results import Estimate, Measured, Results
from evalsheet.results.classifiers import RecalibrationMap, ReliabilityBins
from evalsheet.wording.numbers import count, decimals_in, fixed, number, percent
from evalsheet.wording.phrases import group_phrase, in_words, listing, lower, quantity, stated
from evalsheet.wording.recalibration import METHOD_NAMES, best_recalibration, recommended_recalibration

MOST_STEPS, MOST_NAMED = 10, 3
SCHEMES = {"quantile": "quantiles of the probabilities", "uniform": "equal steps of probability"}
LARGE_ERROR = 0.1


@dataclass(frozen=True)
class CalibrationWords:
    """What depends on what the probabilities are of."""

    means: str
    """A sentence with places for the mean probability, `{predicted}`, and the true rate, `{observed}`."""
    axis_titles: AxisTitles
    notation: str
    """How to apply the recipes for recalibration, and what z stands for in them."""
    link: str
    """The probabilities as a function of the log odds, `{}`."""
    readings: Mapping[str, str] = field(default_factory=dict)
    """Further metrics for the table, each with how to read it."""
    full_readings: Mapping[str, str] = field(default_factory=dict)
    """Those that only a full report adds."""


def calibration_section(results: Results, binning: Calibration, words: CalibrationWords) -> Section | None:
    bins, ece = ReliabilityBins.find(results), results.estimate("ece")
    if not (bins and ece):
        return None
    means = words.means.format(predicted=percent(bins.mean_predicted), observed=percent(bins.mean_observed))
    scheme = f"{count(bins.bins or len(bins.rows), 'bin')}, cut at {SCHEMES[binning.strategy]}"
    text = f"{means} {stated(results, 'ece')} That depends on the bins: here {scheme}."
    blocks: list[Block] = [lead(_conclusion(results, ece)), Text(text)]
    if bins.certain_misses:
        wrong = f"On {count(bins.certain_misses, 'row')} the model was certain and wrong."
        if "log_loss" in results.measures:
            wrong += " Log loss would be infinite, so it counts those probabilities as 1e-15."
        blocks.append(Text(wrong))
    titles = words.axis_titles
    figures = reliability_diagram(results, titles), rows_by_bin(bins), before_and_after(results, titles)
    blocks += [Figures([figure for figure in figures if figure]), _measures(results, bins, words)]
    return Section("calibration", "Calibration", [*blocks, *_recalibration(results, words)])


def _is_off(results: Results) -> bool:
    return any(finding.code == "miscalibrated" and not finding.slice for finding in results.findings)


def _conclusion(results: Results, ece: Estimate) -> str:
    if _is_off(results):
        return "The probabilities cannot be taken at face value."
    return f"{_overall(results, ece)} {off_in_groups(results)}".rstrip()


def off_in_groups(results: Results) -> str:
    """So that a conclusion about all the rows does not seem to deny a finding about some."""
    places = [group_phrase(each.slice) for each in results.findings if each.code == "miscalibrated" and each.slice]
    if len(places) > MOST_NAMED:
        places[MOST_NAMED - 1 :] = [f"{in_words(len(places) - MOST_NAMED + 1)} others"]
    return f"They are clearly off for {listing(places)}." if places else ""


def _overall(results: Results, ece: Estimate) -> str:
    if ece.low:
        return "The probabilities are off by more than chance explains, but perhaps only slightly."
    for key, ideal, if_under, if_over in (
        ("calibration_slope", 1, "extreme", "timid"),
        ("calibration_intercept", 0, "high", "low"),
    ):
        fit = results.estimate(key)
        if fit and fit.low is not None and fit.high is not None and not fit.low <= ideal <= fit.high:
            label, fault = lower(results.measures[key].label), if_over if fit.low > ideal else if_under
            return f"The bins show no clear gap, but the {label} suggests that the probabilities are too {fault}."
    if ece.high is None or ece.high > LARGE_ERROR:
        return "These rows are too few to judge the probabilities: they could be right, or well off."
    return "Taken together, these rows do not show that the probabilities are off."


def _measures(results: Results, bins: ReliabilityBins, words: CalibrationWords) -> Table:
    chance = "A perfectly calibrated model could reach {} by chance."
    decimals = decimals_in(cell(results, results.estimate("ece")).text) or 3
    readings = {"ece": chance.format(fixed(bins.chance_ece, decimals)), **words.readings}
    if _is_off(results):
        # In the unit that the finding uses.
        points = percent(results.value("ece") or 0).removesuffix("%")
        readings["ece"] = f"Off by {points} points. Chance could give {fixed(bins.chance_ece, decimals)}."
    further = {"mce": chance.format(number(bins.chance_mce, 2)), **words.full_readings}
    left_out = []
    for key, reading in further.items():
        if results.settings.report.full or key == results.setup.headline:
            readings[key] = reading
        elif key in results.measures and key not in results.setup.metrics:
            left_out.append(key)
    estimates = {key: results.estimate(key) for key in readings if key in results.measures}
    rows = [
        Row([measure_cell(results, key), cell(results, estimate), Cell(readings[key], style="word wrap")])
        for key, estimate in estimates.items()
    ]
    head = [Cell("Measure"), Cell("Model"), Cell("How to read it", style="word")]
    notes = [intervals_note(results), *mark_notes(results, estimates.values())]
    if left_out:
        notes.append(f"Further measures of calibration are {KEPT}.")
    return Table("Measures of calibration", head, rows, notes, "inline")


def _recalibration(results: Results, words: CalibrationWords) -> Iterator[Block]:
    fits = {name: fit for name in METHOD_NAMES if (fit := RecalibrationMap.find(results, name))}
    if not fits:
        return
    left_out = ""
    if not results.settings.report.full:
        if not (best := recommended_recalibration(results)):
            yield Text(f"{best_recalibration(results)} Each is {KEPT}.")
            return
        left_out, fits = f"The other methods that were tried are {KEPT}." if len(fits) > 1 else "", {best: fits[best]}
    first = next(iter(fits.values()))
    title = "Before and after recalibration"
    source = f"The fit is to the {count(first.rows, 'validation row')}, and the scores are from the test rows."
    if first.cross_fitted:
        title += ", cross-fitted"
        source = (
            "With no validation rows to use, the figures are cross-fitted: every row is scored by a map fitted on "
            "other test rows. The parameters below come from all of them, so check them on fresh rows."
        )
    yield Heading("Recalibration")
    yield Text(f"{best_recalibration(results)} {source}")
    rows = []
    records: list[Measured | None] = []
    for name in ("model", *fits):
        change = results.difference("brier", model=name, against="model")
        found = [*(results.estimate(key, model=name) for key in ("ece", "log_loss", "brier")), change]
        label = Cell(METHOD_NAMES.get(name, "The model as it is"))
        rows.append(Row([label, *(cell(results, r) for r in found), verdict_cell(change)], "" if change else "marked"))
        records += found
    head = [Cell("Probabilities"), *(measure_cell(results, key) for key in ("ece", "log_loss", "brier"))]
    head += [Cell("Change in Brier score"), Cell("Which is", style="word")]
    yield Table(title, head, rows, [intervals_note(results), *mark_notes(results, records), left_out])
    notation = words.notation
    if first.nearest_to_certain:
        notation += f" First move any p of exactly 0 or 1 inwards by {first.nearest_to_certain:.6g}."
    yield Text(notation)
    yield Facts([(METHOD_NAMES[name], _recipe(results, name, fit, words.link)) for name, fit in fits.items()])


def _recipe(results: Results, name: str, fit: RecalibrationMap, link: str) -> str:
    if fit.slope is None or fit.intercept is None:
        return _steps(name, fit)
    if temperature := results.estimate("temperature", model=name):
        formula = link.format(f"z / {number(1 / fit.slope, 4)}")
        return f"{formula}. The temperature is {quantity(results, temperature)}."
    return f"{link.format('(a z + b)')}, with a = {number(fit.slope, 4)} and b = {number(fit.intercept, 4)}."


def _steps(name: str, fit: RecalibrationMap) -> str:
    points = zip(fit.given or [], fit.corrected or [], strict=True)
    steps = [(rate, [given for given, _ in run]) for rate, run in groupby(points, lambda point: point[1])]
    where = f"The points are in results.json, under series “{fit.stored(name).key}”."
    if fit.bands:
        where += " For privacy they are fitted to bands of scores, so they differ slightly from the map scored above."
    if len(steps) > MOST_STEPS:
        return f"A table of {len(steps):,} steps, from p to the new probability, joined by straight lines. {where}"
    listed = "; ".join(f"up to {number(given[-1])} becomes {number(rate, 2)}" for rate, given in steps)
    return f"A probability {listed}. {where}"
