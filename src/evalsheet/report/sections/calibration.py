"""Whether the probabilities can be taken at face value, and how to mend them."""

from collections.abc import Iterator
from itertools import groupby

from evalsheet.report.blocks import Block, Cell, Facts, Figures, Heading, Row, Section, Table, Text, lead
from evalsheet.report.cells import cell, intervals_note, mark_notes, measure_cell, verdict_cell
from evalsheet.report.figures.probabilities import before_and_after, reliability_diagram, rows_by_bin
from evalsheet.results import Measured, Results, Series
from evalsheet.wording.numbers import count, number, percent
from evalsheet.wording.phrases import quantity, stated
from evalsheet.wording.recalibration import METHOD_NAMES, best_recalibration

MOST_STEPS = 10
_SCHEMES = {"quantile": "quantiles of the probabilities", "uniform": "equal steps of probability"}
_IDEALS = {
    "calibration_slope": "1 is right. Under 1, the chances are too extreme.",
    "calibration_intercept": "0 is right. Under 0, the chances are too high.",
    "brier_uncertainty": "The Brier score of knowing only the base rate,",
    "brier_resolution": "less this, for telling cases apart,",
    "brier_reliability": "plus this, for miscalibration,",
    "brier": "makes the model’s own.",
}


def calibration(results: Results) -> Section | None:
    bins, ece, base_rate = results.series.get("reliability"), results.estimate("ece"), results.estimate("base_rate")
    if not (bins and ece and base_rate):
        return None
    if any(finding.code == "miscalibrated" for finding in results.findings):
        conclusion = "The probabilities cannot be taken at face value."
    elif ece.low:
        conclusion = "The probabilities are off by more than chance explains, but perhaps only slightly."
    else:
        conclusion = "Taken together, these rows do not show that the probabilities are off."
    strategy = results.card["calibration"]["strategy"]
    text = (
        f"The model predicts {percent(bins.facts['mean_predicted'])} on average, and "
        f"{quantity(results, base_rate, bare=True)} of cases are positive. {stated(results, 'ece')} That depends on "
        f"the bins: here {count(len(bins.numbers('rows')), 'bin')}, cut at {_SCHEMES[strategy]}."
    )
    blocks: list[Block] = [lead(conclusion), Text(text)]
    if certain := bins.facts["certain_misses"]:
        wrong = f"On {count(certain, 'row')} the model was certain and wrong."
        blocks.append(Text(f"{wrong} Log loss would be infinite, so it counts those probabilities as 1e-15."))
    blocks += [Figures([reliability_diagram(results), rows_by_bin(results)]), _measures(results, bins)]
    return Section("calibration", "Calibration", [*blocks, *_recalibration(results)])


def _measures(results: Results, bins: Series) -> Table:
    chance = "A perfectly calibrated model could reach {} by chance."
    readings = {key: chance.format(number(bins.facts[f"chance_{key}"], 2)) for key in ("ece", "mce")} | _IDEALS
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
    source = f"Each was fitted on the {count(facts['rows'], 'validation row')}, and is scored on the test rows."
    if facts["cross_fitted"]:
        source = (
            "With no validation rows to use, each is cross-fitted: every row is scored by a map fitted on other test "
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
    yield Figures([before_and_after(results, _notation(results, list(fits.values())))])
    yield Facts([(METHOD_NAMES[name], _recipe(results, fit)) for name, fit in fits.items()])


def _notation(results: Results, fits: list[Series]) -> str:
    odds = (
        "the model’s logit"
        if results.card["score_type"] == "logit"
        else "ln(p / (1 − p)) for the model’s probability p"
    )
    text = f"To apply one, use its recipe below, where z is {odds}. A threshold has to be chosen again afterwards."
    if nearest := fits[0].facts.get("nearest_to_certain"):
        text += f" First move any p of exactly 0 or 1 inwards by {nearest:.6g}."
    return text


def _recipe(results: Results, fit: Series) -> str:
    if "slope" in fit.facts:
        slope, intercept = fit.facts["slope"], fit.facts["intercept"]
        if temperature := results.estimate("temperature", model=fit.model):
            return f"1 / (1 + exp(−z / {number(1 / slope, 4)})). The temperature is {quantity(results, temperature)}."
        return f"1 / (1 + exp(−(a z + b))), with a = {number(slope, 4)} and b = {number(intercept, 4)}."
    points = zip(fit.numbers("given"), fit.numbers("corrected"), strict=True)
    steps = [(rate, [given for given, _ in run]) for rate, run in groupby(points, lambda point: point[1])]
    where = f"The exact points are in results.json, under series “{fit.key}”."
    if len(steps) > MOST_STEPS:
        return f"A table of {len(steps):,} steps, from p to the new probability, joined by straight lines. {where}"
    listed = "; ".join(f"up to {number(given[-1])} becomes {number(rate, 2)}" for rate, given in steps)
    return f"A probability {listed}. {where}"
