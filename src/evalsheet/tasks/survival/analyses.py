"""The measures at each horizon: on all the rows, beside the baseline and the rivals, and in each group."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.comparison import judged
from evalsheet.analysis.cuts import too_few_rows
from evalsheet.analysis.records import against_baseline, difference, estimate, estimates
from evalsheet.analysis.slices import subsets
from evalsheet.arrays import rows_by_code
from evalsheet.results import Record, Skipped
from evalsheet.results.decisions import DecisionCurve
from evalsheet.stats.interval import bonferroni_stretch
from evalsheet.tasks.survival.estimators import Slope, net_benefits, observed
from evalsheet.tasks.survival.metrics import OBSERVED_RISK, PREDICTED_RISK, SLOPE
from evalsheet.tasks.survival.series import Allowances, Endings, RiskBins, RiskThresholds, at_horizon
from evalsheet.tasks.survival.status import CENSORED, COMPETING, EVENT
from evalsheet.tasks.survival.study import SurvivalStudy
from evalsheet.wording.calibration import material_error


def horizons(study: SurvivalStudy) -> Iterator[Record]:
    for time, scorecard in study.by_horizon.items():
        yield from estimates(scorecard, at={"time": time})
        for metric, baseline in study.baselines_at(time).items():
            if metric in scorecard:
                yield from against_baseline(metric, scorecard[metric], baseline, at={"time": time})
        if time in study.model.risks:
            slope = Slope(study.follow_up(time), study.rows.of(study.model.risks[time]))
            yield estimate(SLOPE, slope, at={"time": time})
        yield from _against_rivals(study, time)
    if not study.model.risks:
        reason = "They need the model’s risks by some time, as in `horizons: {365: risk}`."
        yield Skipped(topic="Calibration, thresholds and net benefit", reason=reason)


def _against_rivals(study: SurvivalStudy, time: float) -> Iterator[Record]:
    by_metric, ours = defaultdict(list), study.by_horizon[time]
    for name, rival in study.models.rivals.items():
        theirs = study.rivals[name] if time == study.card.horizon else rival.at(study.follow_up(time))
        for metric in (metric for metric in ours if metric in theirs and metric is not OBSERVED_RISK):
            yield estimate(metric, theirs[metric], model=name, at={"time": time})
            by_metric[metric].append(difference(metric, ours[metric], theirs[metric], name, at={"time": time}))
    for differences in by_metric.values():
        yield from judged(study, differences)


def horizons_in_groups(study: SurvivalStudy) -> Iterator[Record]:
    groups = (group for groups in study.dataset.groupings.values() if len(groups) > 1 for group in groups)
    for group in subsets(study, "group", groups):
        for time in study.by_horizon:
            scorecard = study.model.at(study.model.follow_up(group.rows, time))
            yield from estimates(scorecard, at={"time": time}, **group.identity)


def endings(study: SurvivalStudy) -> Iterator[Record]:
    follow_ups = [study.follow_up(time) for time in study.by_horizon]
    by_then = np.array([np.bincount(each.endings, minlength=3) for each in follow_ups]).reshape(-1, 3)
    followed = np.array([np.count_nonzero(each.is_followed) for each in follow_ups])
    in_all = np.bincount(study.rows.of(study.model.outcomes.endings), minlength=3)
    yield Endings(
        time=list(study.by_horizon),
        events=by_then[:, EVENT],
        competing=by_then[:, COMPETING] - followed,
        censored=by_then[:, CENSORED],
        followed=followed,
        all_events=in_all[EVENT],
        all_competing=in_all[COMPETING],
    ).stored()


def thresholds(study: SurvivalStudy) -> Iterator[Record]:
    if study.model.risks and not study.card.threshold.value:
        reason = "`threshold` would set the risk from which a case is flagged."
        yield Skipped(topic="Decisions at an operating threshold", reason=reason)
    for time, cuts in study.plan.by_horizon.items():
        follow_up = study.follow_up(time)
        for threshold in cuts.table:
            yield from estimates(study.model.decisions(follow_up, threshold), at={"time": time, "threshold": threshold})
        yield RiskThresholds(threshold=cuts.table).stored(at_horizon(time))
        for name, risks in cuts.curves.items():
            own = study.rows.of(study.models.rivals.get(name, study.model).risks[time])
            benefits = net_benefits(follow_up, own, risks)
            if len(drawn := risks[np.isfinite(benefits)]) > 1:
                yield DecisionCurve(
                    risk=drawn,
                    model=benefits[np.isfinite(benefits)],
                    always=(follow_up.table.risk - drawn) / (1 - drawn),
                    operating=study.card.threshold.value if time == study.card.horizon else None,
                ).stored(at_horizon(time, name))


def allowances(study: SurvivalStudy) -> Iterator[Record]:
    if not (times := list(study.model.risks)):
        return
    level, groups = study.card.intervals.level, sum(map(len, study.dataset.groupings.values()))
    risks = [study.by_horizon[time][PREDICTED_RISK].value(PREDICTED_RISK) for time in times]
    yield Allowances(
        time=times,
        ratio=[material_error(risk) / risk if risk else 0 for risk in risks],
        overall=bonferroni_stretch(level, len(times)),
        in_groups=bonferroni_stretch(level, len(times) * max(1, groups)),
    ).stored()


def calibration(study: SurvivalStudy) -> Iterator[Record]:
    rows = study.rows
    for time, cuts in study.plan.by_horizon.items():
        risks = study.model.risks[time]
        places = rows_by_code(np.searchsorted(cuts.bins, rows.of(risks), "right"))
        if len(bins := [rows.other(rows.index[at]) for at in places if len(at)]) < 2:
            yield too_few_rows("The calibration plot", study.dataset.fewest)
            return
        found = [estimate(OBSERVED_RISK, observed(study.model.follow_up(each, time))) for each in bins]
        yield RiskBins(
            predicted=[np.average(each.of(risks), weights=each.given_weights) for each in bins],
            observed=[each.value for each in found],
            low=[each.low for each in found],
            high=[each.high for each in found],
            rows=[each.n for each in bins],
        ).stored(at_horizon(time))
