"""Whether the probabilities can be taken at face value, and how to mend them."""

from collections.abc import Iterator
from itertools import groupby

from evalsheet.report.blocks import Block, Cell, Facts, Figures, Heading, Row, Section, Table, Text, lead
from evalsheet.report.cells import cell, intervals_note, mark_notes, measure_cell, verdict_cell
from evalsheet.report.figures.probabilities import before_and_after, reliability_diagram, rows_by_bin
from evalsheet.results import Estimate, Measured, Results, Series
from evalsheet.wording.numbers import count, number, percent
from evalsheet.wording.phrases import lower, quantity, stated
from evalsheet.wording.recalibration import METHOD_NAMES, best_recalibration

MOST_STEPS = 10
SCHEMES = {"quantile": "quantiles of the probabilities", "uniform": "equal steps of probability"}
_IDEALS = {
    "calibration_slope": "1 is right. Under 1, the chances are too extreme.",
    "calibration_intercept": "0 is right. Under 0, the chances are too high.",
    "brier_uncertainty": "The Brier score of knowing only the base rate.",
    "brier_resolution": "What telling cases apart takes off that.",
    "brier_reliability": "What miscalibration adds back.",
    "brier": "Uncertainty − resolution + reliability, before rounding.",
}
LARGE_ERROR = 0.1


def calibration(results: Results) -> Section | None:
    bins, ece = results.series.get("reliability"), results.estimate("ece")
    if not (bins and ece):
        return None
    predicted, observed = (percent(bins.facts[key]) for key in ("mean_predicted", "mean_observed"))
    means = f"The model predicts {predicted} on average, and {observed} of cases are positive."
    if results.setup.classes:
        means = (
            f"The model’s confidence in the class that it chooses averages {predicted}, and it is right {observed} "
            "of the time."
        )
    strategy = results.card["calibration"]["strategy"]
    scheme = f"{count(bins.facts.get('bins', len(bins.numbers('rows'))), 'bin')}, cut at {SCHEMES[strategy]}"
    text = f"{means} {stated(results, 'ece')} That depends on the bins: here {scheme}."
    blocks: list[Block] = [lead(_conclusion(results, ece)), Text(text)]
    if certain := bins.facts["certain_misses"]:
        wrong = f"On {count(certain, 'row')} the model was certain and wrong."
        clipped = " Log loss would be infinite, so it counts those probabilities as 1e-15." * (
            "log_loss" in results.measures
        )
        blocks.append(Text(wrong + clipped))
    figures = reliability_diagram(results), rows_by_bin(results), before_and_after(results)
    blocks += [Figures([figure for figure in figures if figure]), _measures(results, bins)]
    return Section("calibration", "Calibration", [*blocks, *_recalibration(results)])


def _conclusion(results: Results, ece: Estimate) -> str:
    if any(finding.code == "miscalibrated" for finding in results.findings):
        return "The probabilities cannot be taken at face value."
    if ece.low:
        return "The probabilities are off by more than chance explains, but perhaps only slightly."
    for key, ideal, words in (
        ("calibration_slope", 1, ("extreme", "timid")),
        ("calibration_intercept", 0, ("high", "low")),
    ):
        if (
            (fit := results.estimate(key))
            and fit.low is not None
            and fit.high is not None
            and not fit.low <= ideal <= fit.high
        ):
            hint = (
                f"the {lower(results.measures[key].label)} suggests that the probabilities are too "
                f"{words[fit.low > ideal]}"
            )
            return f"The bins show no clear gap, but {hint}."
    if ece.high is None or ece.high > LARGE_ERROR:
        return "These rows are too few to judge the probabilities: they could be right, or well off."
    return "Taken together, these rows do not show that the probabilities are off."


def _measures(results: Results, bins: Series) -> Table:
    chance = "A perfectly calibrated model could reach {} by chance."
    readings = {key: chance.format(number(bins.facts[f"chance_{key}"], 2)) for key in ("ece", "mce")}
    readings |= {} if results.setup.classes else _IDEALS
    estimates = {key: results.estimate(key) for key in readings}
    rows = [
        Row([measure_cell(results, key), cell(results, estimate), Cell(readings[key], style="word wrap")])
        for key, estimate in estimates.items()
    ]
    head = [Cell("Measure"), Cell("Model"), Cell("How to read it", style="word")]
    notes = [intervals_note(results), *mark_notes(results, estimates.values())]
    return Table("Measures of calibration", head, rows, notes, "inline")


def _recalibration(results: Results) -> Iterator[Block]:
    fits = {name: fit for name in METHOD_NAMES if (fit := results.series_of("recalibration", name))}
    if not fits:
        return
    facts = next(iter(fits.values())).facts
    source = f"The fit is to the {count(facts['rows'], 'validation row')}, and the scores are from the test rows."
    if facts["cross_fitted"]:
        source = (
            "With no validation rows to use, the figures are cross-fitted: every row is scored by a map fitted on "
            "other test "
            "rows. The parameters below come from all of them, so check them on fresh rows."
        )
    yield Heading("Recalibration")
    yield Text(f"{best_recalibration(results)} {source}")
    rows, records = [], list[Measured | None]()
    for name in ("model", *fits):
        change = results.difference("brier", model=name, against="model")
        found = [*(results.estimate(key, model=name) for key in ("ece", "log_loss", "brier")), change]
        label = Cell(METHOD_NAMES.get(name, "The model as it is"))
        rows.append(Row([label, *(cell(results, r) for r in found), verdict_cell(change)], "" if change else "marked"))
        records += found
    head = [Cell("Probabilities"), *(measure_cell(results, key) for key in ("ece", "log_loss", "brier"))]
    head += [Cell("Change in Brier score"), Cell("Which is", style="word")]
    title = "Before and after recalibration" + ", cross-fitted" * bool(facts["cross_fitted"])
    yield Table(title, head, rows, [intervals_note(results), *mark_notes(results, records)])
    yield Text(_notation(results, list(fits.values())))
    yield Facts([(METHOD_NAMES[name], _recipe(results, fit)) for name, fit in fits.items()])


def _notation(results: Results, fits: list[Series]) -> str:
    if results.setup.classes:
        return "To apply it, use the recipe below, where z holds the model’s logits, or the logs of its probabilities."
    odds = "the model’s logit" if results.card["score_type"] == "logit" else "ln(p/(1−p)) for the model’s probability p"
    text = f"To apply one, use its recipe below, where z is {odds}. A threshold has to be chosen again afterwards."
    if nearest := fits[0].facts.get("nearest_to_certain"):
        text += f" First move any p of exactly 0 or 1 inwards by {nearest:.6g}."
    return text


def _recipe(results: Results, fit: Series) -> str:
    if "slope" in fit.facts:
        slope, intercept = fit.facts["slope"], fit.facts["intercept"]
        if temperature := results.estimate("temperature", model=fit.model):
            scaled = f"z / {number(1 / slope, 4)}"
            formula = f"softmax({scaled})" if results.setup.classes else f"1 / (1 + exp(−{scaled}))"
            return f"{formula}. The temperature is {quantity(results, temperature)}."
        return f"1 / (1 + exp(−(a z + b))), with a = {number(slope, 4)} and b = {number(intercept, 4)}."
    points = zip(fit.numbers("given"), fit.numbers("corrected"), strict=True)
    steps = [(rate, [given for given, _ in run]) for rate, run in groupby(points, lambda point: point[1])]
    where = f"The points are in results.json, under series “{fit.key}”."
    if fit.facts.get("bands"):
        where += " For privacy they are fitted to bands of scores, so they differ slightly from the map scored above."
    if len(steps) > MOST_STEPS:
        return f"A table of {len(steps):,} steps, from p to the new probability, joined by straight lines. {where}"
    listed = "; ".join(f"up to {number(given[-1])} becomes {number(rate, 2)}" for rate, given in steps)
    return f"A probability {listed}. {where}"
