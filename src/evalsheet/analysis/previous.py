"""What has changed since an earlier report. Only its results are at hand, so every change is unpaired."""

from collections.abc import Iterator
from math import isclose
from typing import Any

from evalsheet.analysis.comparability import cautions, not_compared, require_comparable, thresholds_differ
from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.explanations import is_down_to_base_rate
from evalsheet.analysis.records import adjusted, measured, verdict
from evalsheet.analysis.stability import score_of, stability
from evalsheet.analysis.study import Study
from evalsheet.card.gates import BENCHMARK
from evalsheet.card.source import CardSource
from evalsheet.metrics.stability import PSI
from evalsheet.results import POOL, PREVIOUS, Difference, Estimate, Measure, Previous, Results, Skipped
from evalsheet.results.stability import ScoreBands
from evalsheet.stats.interval import Interval, hull, normal_quantile, square_and_add
from evalsheet.stats.unpaired import p_value_from
from evalsheet.wording.numbers import measure_of
from evalsheet.wording.periods import period_of
from evalsheet.wording.phrases import title_of


def with_changes(
    study: Study[Any, Any], now: Results, then: Results, evaluation: Evaluation, source: CardSource
) -> Results:
    """The results with the earlier report's estimates, and the change in each."""
    require_comparable(now, then, source)
    if has_scores := score_of(study.model) is not None:
        psi = Measure.model_validate(PSI, from_attributes=True)
        now = now.model_copy(update={"measures": now.measures | {PSI.key: psi}})
    apart = not_compared(now, then)
    pairs = [(ours, theirs) for ours, theirs in _pairs(now, then) if ours.metric not in apart]
    pairs += _benchmark_pairs(now, then)
    if reason := thresholds_differ(now, then):
        # Those at a threshold or a share that both reports list still mean the same.
        moved = [key for key, measure in now.measures.items() if measure.needs_threshold and now.estimate(key)]
        apart |= dict.fromkeys(moved, reason)
        pairs = [(ours, theirs) for ours, theirs in pairs if ours.metric not in moved or _has_own_threshold(ours)]
    changes = [_change(now, then, ours, theirs) for ours, theirs in pairs]
    census = then.settings.panel_column
    clusterings = [each for each in then.setup.dependence if each.kind == "cluster" and each.column != census]
    previous = Previous(
        title=title_of(then),
        period=period_of(then),
        created=then.provenance.created,
        fingerprint=then.provenance.fingerprint,
        n=then.setup.n,
        clusters=min((each.units for each in clusterings), default=None),
        not_compared=apart,
        cautions=list(cautions(now, then)),
    )
    earlier = [_at_this_level(now, then, theirs) for _, theirs in pairs]
    now = now.model_copy(
        update={
            "previous": previous,
            "estimates": [*now.estimates, *earlier],
            "differences": [*now.differences, *_judged(study, then, changes)],
        }
    )
    return _with_stability(study, now, then, evaluation) if has_scores and PSI.key not in apart else now


def _pairs(now: Results, then: Results) -> Iterator[tuple[Estimate, Estimate]]:
    """On all the rows, every metric. In groups and test sets, those that the model is judged or gated on."""
    in_slices = _compared_in_slices(now)
    for ours in now.estimates:
        if ours.model != "model" or ours.metric == PSI.key or now.measures[ours.metric].unit == "count":
            continue
        # A pool holds other groups from one report to the next.
        is_wanted = ours.metric in in_slices and POOL not in ours.slice.values()
        if "over" in ours.at or (ours.slice and not (is_wanted and ours.slice_kind in ("group", "set"))):
            continue
        if theirs := then.estimate(ours.metric, slice=ours.slice, at=ours.at):
            yield ours, theirs


def _compared_in_slices(now: Results) -> set[str]:
    gates = now.settings.all_gates.values()
    return {*now.setup.judged_on, *(gate.metric for gate in gates if gate.against == PREVIOUS)}


def _benchmark_pairs(now: Results, then: Results) -> Iterator[tuple[Estimate, Estimate]]:
    """Those that both suites score alike, whatever else has joined or left."""
    earlier = {each.name: each for each in then.suite}
    for each in now.suite if len(now.suite) > 1 else ():
        if (before := earlier.get(each.name)) and before.scored_by == each.scored_by:
            for key in sorted(_compared_in_slices(now)):
                ours, theirs = (side.estimate(key, slice={BENCHMARK: each.name}) for side in (now, then))
                if ours and theirs and _is_alike(each.measures[key], before.measures[key]):
                    yield ours, theirs


def _is_alike(ours: Measure, theirs: Measure) -> bool:
    return (ours.label, ours.unit, ours.better) == (theirs.label, theirs.unit, theirs.better)


def _has_own_threshold(estimate: Estimate) -> bool:
    return bool(estimate.at.keys() & {"threshold", "top"})


def _at_this_level(now: Results, then: Results, theirs: Estimate) -> Estimate:
    update: dict[str, Any] = {"model": PREVIOUS}
    ours, earlier = now.settings.intervals.level, then.settings.intervals.level
    if not isclose(ours, earlier) and theirs.value is not None and theirs.low is not None and theirs.high is not None:
        stretch = normal_quantile(ours) / normal_quantile(earlier)
        low, high = (theirs.value + (end - theirs.value) * stretch for end in (theirs.low, theirs.high))
        if measure_of(now, theirs).unit == "share":
            low, high = max(low, 0), min(high, 1)
        update |= {"low": low, "high": high, "approximate": True}
    return theirs.model_copy(update=update)


def _interval(estimate: Estimate, over_runs: Estimate | None) -> Interval:
    """Where the model was trained several times, chance in the training is part of the doubt."""
    if estimate.low is None or estimate.high is None:
        return Interval.withheld(estimate.reason or "")
    own = Interval(estimate.low, estimate.high, estimate.method, estimate.approximate)
    return hull(own, _interval(over_runs, None) or own) if over_runs else own


def _change(now: Results, then: Results, ours: Estimate, theirs: Estimate) -> Difference:
    identity = ours.model_dump(include={"metric", "slice", "slice_kind", "at", "n"}) | {"against": PREVIOUS}
    if ours.value is None or theirs.value is None:
        return Difference(value=None, reason=ours.reason or f"in the previous report, {theirs.reason}", **identity)
    runs = [each.estimate(ours.metric, slice=ours.slice, at=ours.at | {"over": "runs"}) for each in (now, then)]
    earlier = _interval(_at_this_level(now, then, theirs), runs[1] and _at_this_level(now, then, runs[1]))
    interval = square_and_add(ours.value, _interval(ours, runs[0]), theirs.value, earlier)
    change = ours.value - theirs.value
    fields = measured(change, interval.marked(then.setup.is_approximate))
    if interval:
        fields |= {"test": interval.method, "p_value": p_value_from(change, interval, now.settings.intervals.level)}
    if not ("model" in now.setup.inverted and "model" in then.setup.inverted):
        fields["verdict"] = verdict(measure_of(now, ours), interval)
    return Difference(**fields, **identity)


def _judged(study: Study[Any, Any], then: Results, changes: list[Difference]) -> Iterator[Difference]:
    """One correction covers all the slices. A change that goes with the base rate says so."""
    metrics = {metric.key: metric for metric in study.scorecard}
    parts = {str(group.slice): group.index for groups in study.dataset.groupings.values() for group in groups}
    in_slices = adjusted([change for change in changes if change.slice], study.card.intervals.level)
    for change in (*(change for change in changes if not change.slice), *in_slices):
        update: dict[str, Any] = {"rows_needed": None}
        base_rate, earlier = (then.estimate(key, slice=change.slice) for key in ("base_rate", change.metric))
        is_clear = change.verdict in ("better", "worse") and not change.at and change.slice_kind != "set"
        if is_clear and change.metric in metrics and base_rate and base_rate.value and earlier:
            rows = study.rows.other(parts[str(change.slice)]) if change.slice else study.rows
            theirs = earlier.value or 0, _interval(earlier, None)
            if is_down_to_base_rate(study, metrics[change.metric], rows, change.value or 0, theirs, base_rate.value):
                update["explained_by"] = "base rate"
        yield change.model_copy(update=update)


def earlier_bands(then: Results, evaluation: Evaluation) -> ScoreBands | None:
    return ScoreBands.find(then) or evaluation.recover_bands(then)


def _with_stability(study: Study[Any, Any], now: Results, then: Results, evaluation: Evaluation) -> Results:
    scores, bands = score_of(study.model), earlier_bands(then, evaluation)
    assert scores is not None
    if not bands:
        reason = "The previous report does not record how its scores were spread. Making it again would."
        skipped = Skipped(topic=f"{PSI.label} against the previous report", reason=reason)
        return now.model_copy(update={"skipped": [*now.skipped, skipped]})
    estimate, shares = stability(bands, scores, study.rows)
    series = {each.key: each for each in (bands.stored(PREVIOUS), shares.stored(PREVIOUS))}
    return now.model_copy(update={"estimates": [*now.estimates, estimate], "series": now.series | series})
