"""Findings about how well the model does on all the rows."""

from collections.abc import Iterator

from evalsheet.results import Estimate, Finding, Results, Severity, cite
from evalsheet.results.classifiers import ReliabilityBins
from evalsheet.wording.baseline import at_its_threshold, comparison, is_the_main_measure, shortfall
from evalsheet.wording.calibration import RECALIBRATE_APART, material_error, materially_understated
from evalsheet.wording.counterparts import counterpart, opposite, the_other_way
from evalsheet.wording.groups import explanation
from evalsheet.wording.harms import it, with_figures
from evalsheet.wording.numbers import percent
from evalsheet.wording.phrases import (
    for_whom,
    group_name,
    group_phrase,
    listing,
    lower,
    plain,
    quantity,
    rests_on_default,
    stated,
    the_model,
)
from evalsheet.wording.recalibration import recalibration_advice
from evalsheet.wording.rivals import decisive, figures
from evalsheet.wording.rows import FEW_ROWS

_BOTH_WAYS = "Some are too high and others too low, which their mean hides."
_CHOOSE_A_MEASURE = "Decide which of the two measures suits the use, and name it under `headline`."

_OF_DIRECTION = ("c_index", "roc_auc", "mcc")


def inverted_score(results: Results) -> Iterator[Finding]:
    positive = results.setup.positive
    favoured = f"cases that are not “{positive}”" if positive else "the wrong classes"
    for name in results.setup.inverted:
        whose = "The predictions" if name == "model" else f"The predictions of “{name}”"
        yield Finding(
            code="inverted_score",
            severity="critical" if name == "model" else "warning",
            message=f"{whose} point the wrong way: they favour {favoured}.",
            advice="Check that the card and the prediction columns refer to the same classes. Nothing was flipped.",
            evidence="measures" if name == "model" else "comparison",
            records=cite(next(filter(None, (results.estimate(key, model=name) for key in _OF_DIRECTION)), None)),
            brief=f"{whose} point the wrong way, so no figure about them here can be trusted. The two outcomes may "
            "have been mixed up.",
        )


def no_better_than_baseline(results: Results) -> Iterator[Finding]:
    if not (key := shortfall(results)):
        return
    severity: Severity = "critical"
    subject, advice = the_model(results, key), "Score more rows, or improve the model, before relying on it."
    if not is_the_main_measure(results, key):
        severity, subject = "warning", f"{at_its_threshold(results)}, the model"
        advice = "Choose the threshold on validation rows, from what a miss and a false alarm cost."
    message = comparison(results, key, subject)
    if (other := counterpart(results, results.difference(key))) and other.verdict == "better":
        severity, advice = "warning", _CHOOSE_A_MEASURE
        message += f" {the_other_way(results, other)}"
    yield Finding(
        code="no_better_than_baseline",
        severity=severity,
        message=message,
        advice=advice,
        evidence="measures",
        records=cite(results.difference(key), other),
    )


def too_good(results: Results) -> Iterator[Finding]:
    if results.setup.n >= FEW_ROWS and (key := _nearly_perfect(results)):
        yield Finding(
            code="too_good",
            severity="warning",
            message=f"The score is so near perfect that the answers may have leaked. {stated(results, key)}",
            advice="Check that the truth, or something made from it, was not among the model’s inputs.",
            evidence="measures",
            records=cite(results.estimate(key)),
            brief="The score is so near perfect that the answers may have leaked to the model. If so, it will do far "
            "worse in use.",
        )


def _nearly_perfect(results: Results) -> str | None:
    # A high ROC AUC alone is usual with rare positives, or as a mean over many classes.
    if (
        results.estimate("base_rate")
        and (results.value("roc_auc") or 0) >= 0.99
        and (results.value("average_precision") or 0) >= 0.9
    ):
        return "roc_auc"
    for key, measure in results.measures.items():
        value, mark = results.value(key), measure.too_good
        # A grade in its own units has no top to be near.
        if value is None or mark is None or measure.unit == "target":
            continue
        if value >= mark if measure.better == "higher" else value <= mark:
            return key
    ours, theirs = results.value("mae"), results.value("mae", model="baseline")
    if ours is not None and theirs and ours <= 0.02 * theirs:
        return "mae"
    ours, theirs = results.value("accuracy"), results.value("accuracy", model="baseline")
    if ours is not None and theirs is not None:
        wrong, guessed_wrong = (round((1 - accuracy) * results.setup.n) for accuracy in (ours, theirs))
        if guessed_wrong >= 10 and wrong <= max(0.01 * guessed_wrong, min(2, 0.1 * guessed_wrong)):
            return "accuracy"
    return None


def worse_than_rival(results: Results) -> Iterator[Finding]:
    for rival, metric in results.setup.rivals.items():
        if (difference := decisive(results, metric, rival)) and difference.verdict == "worse":
            message = f"{the_model(results, metric)} does worse than “{rival}”. {figures(results, difference)}"
            advice = "Keep the other model, unless this one has a merit that these measures do not show."
            if other := opposite(results, difference):
                message, advice = f"{message} {the_other_way(results, other)}", _CHOOSE_A_MEASURE
            yield Finding(
                code="worse_than_rival",
                severity="note" if rests_on_default(results, metric) else "warning",
                message=message,
                advice=advice,
                evidence="comparison",
                records=cite(difference, other),
            )


def worse_on_own_measures(results: Results) -> Iterator[Finding]:
    for rival, headline in results.setup.rivals.items():
        found = (decisive(results, key, rival) for key in results.settings.measures if key != headline)
        if worse := [difference for difference in found if difference and difference.verdict == "worse"]:
            labels = listing(lower(results.measures[difference.metric].label) for difference in worse)
            details = " ".join(figures(results, difference) for difference in worse)
            yield Finding(
                code="worse_than_rival",
                severity="warning",
                message=f"On {labels}, the model does worse than “{rival}”. {details}",
                advice="Decide whether what it gains elsewhere is worth that.",
                evidence="comparison",
                records=cite(*worse),
                brief=f"On {labels}, it does worse than “{rival}”. {details}",
            )


def miscalibrated(results: Results) -> Iterator[Finding]:
    if (ece := results.estimate("ece")) and (ece.low or 0) > material_error(results.value("base_rate")):
        bins = ReliabilityBins.find(results)
        why = f" {_BOTH_WAYS}" if bins and not _leans(bins.mean_predicted - bins.mean_observed, ece) else ""
        yield Finding(
            code="miscalibrated",
            severity="warning",
            message="The model’s probabilities cannot be taken at face value. They are off by "
            f"{_points(ece)} on average, which is more than chance explains.{why}",
            advice=recalibration_advice(results),
            evidence="calibration",
            records=cite(ece),
            brief=f"The chances that it gives are off by {_points(ece)} on average, so anyone who takes them at face "
            "value will be misled.",
        )


def miscalibrated_slices(results: Results) -> Iterator[Finding]:
    """Those that say more than the error that all the rows share, or than one of their own columns does."""
    if "model" in results.setup.inverted:
        return
    # With many rows, some group is surely a hair worse than the whole.
    shared = 1.25 * (results.value("ece") or 0)
    named = materially_understated(results)
    for found in sorted(
        results.miscalibrations, key=lambda each: (len(each.slice), -abs(each.predicted - each.observed))
    ):
        ece = results.estimate("ece", slice=found.slice)
        assert ece
        is_shared = max(ece.low or 0, found.least_error) <= shared
        if is_shared or any(other.items() <= found.slice.items() for other in named):
            continue
        named.append(found.slice)
        lean = found.predicted - found.observed
        fault = f"are off by {_points(ece)} on average. {_BOTH_WAYS}"
        brief = f"The chances that it gives {for_whom(found.slice)} are off by {_points(ece)} on average."
        if _leans(lean, ece):
            fault = (
                f"are too {'high' if lean > 0 else 'low'}: they average {percent(found.predicted)}, where the true "
                f"rate is {percent(found.observed)}."
            )
            brief = (
                f"The chances that it gives {for_whom(found.slice)} are too {'high' if lean > 0 else 'low'}: "
                f"{percent(found.predicted)} on average, for a true {percent(found.observed)}."
            )
        yield Finding(
            code="miscalibrated",
            severity="warning",
            slice=found.slice,
            message=f"For {group_phrase(found.slice)}, the model’s probabilities {fault}",
            advice=RECALIBRATE_APART,
            evidence=f"calibration-by-{ece.slice_kind}",
            records=cite(found, ece),
            brief=brief,
        )


def _leans(mean_error: float, ece: Estimate) -> bool:
    """Whether the error is mostly one way. If not, observed over expected can be near 1 in spite of it."""
    return abs(mean_error) >= (ece.value or 0) / 2


def _points(ece: Estimate) -> str:
    return f"{percent(ece.value or 0).removesuffix('%')} percentage points"


def shift_drop(results: Results) -> Iterator[Finding]:
    """One for each set, the largest fall first."""
    falls = [c for c in results.contrasts if c.slice and (c.flagged or c.explained_by)]
    # Each set's last stands for it: a true fall before an explained one, and then the headline.
    falls.sort(
        key=lambda c: (c.flagged and not rests_on_default(results, c.metric), c.metric == results.setup.headline)
    )
    for fall in sorted({str(c.slice): c for c in falls}.values(), key=lambda c: -abs(c.value or 0)):
        there, here = (results.estimate(fall.metric, slice=slice) for slice in (fall.slice, fall.reference))
        assert there
        assert here
        sets = f"on “{group_name(fall.slice)}” than on “{group_name(fall.reference)}”"
        claim = f"does worse {sets}"
        place = f"{for_whom(fall.slice)} than {for_whom(fall.reference)}"
        fell = with_figures(results, f"{it(results, fall.metric)} does worse {place}", there, here)
        if fall.explained_by:
            claim = f"looks worse {sets}, {explanation(results, fall.metric, fall.explained_by)}"
        yield Finding(
            code="shift_drop",
            severity="warning" if fall.flagged and not rests_on_default(results, fall.metric) else "note",
            slice=fall.slice,
            message=f"{the_model(results, fall.metric)} {claim}. "
            f"{plain(results, fall.metric)}: {quantity(results, there)}, against {quantity(results, here, bare=True)}.",
            advice="If the model will meet data like this, plan on the worse figure, or train on such data.",
            evidence="shift",
            records=cite(fall, there, here),
            brief=f"It {claim}." if fall.explained_by else f"{fell} Expect the worse figure on such cases.",
        )


def narrow_intervals(results: Results) -> Iterator[Finding]:
    """The worst of the levels."""
    coverages = [e for e in results.estimates if e.metric == "interval_coverage" and not e.slice and e.high is not None]
    gaps = [(float(e.at["level"]) - (e.high or 0), e) for e in coverages]
    gap, worst = max(gaps, key=lambda pair: pair[0], default=(0, None))
    if worst and gap > 0.01:
        yield Finding(
            code="narrow_intervals",
            severity="warning",
            message=f"The model’s own {percent(float(worst.at['level']), 4)} ranges hold the truth only "
            f"{quantity(results, worst)} of the time.",
            advice="Widen them at the end that is off, from the misses on validation rows, before anyone uses them.",
            evidence="prediction-intervals",
            records=cite(worst),
            brief=f"The ranges that it gives are too narrow. They should hold the truth "
            f"{percent(float(worst.at['level']), 4)} of the time, and do only {quantity(results, worst, bare=True)} of "
            "the time, so plans that rest on them will be caught out.",
        )
