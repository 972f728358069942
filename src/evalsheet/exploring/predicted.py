"""The faults of a model that predicts its outcomes.

The best possible model's errors average zero along any direction that is known beforehand, however noisy the rows. So
each suspicion is a score test of one simple repair: to raise the predictions, to lower them, to draw them towards their
mean, or towards a formula on the explored columns. That is multiaccuracy, and it blames no model for a hard slice.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy.special import logit, ndtri

from evalsheet.arrays import Bools, Floats, even_blocks, ratio, sum_by
from evalsheet.exploring.features import Feature
from evalsheet.exploring.suspicions import LEAST_EFFECT, Charges, Diagnosis, Suspicion, behind, of_gaps
from evalsheet.predictions.losses import Amounts, Events, Grades, Outcomes
from evalsheet.predictions.numeric import mostly_one_value
from evalsheet.predictions.two_class import nearest_to_certain
from evalsheet.results import Fault
from evalsheet.stats.glm import BINOMIAL, NORMAL, POISSON, Family, fit_glm

Predicted = Outcomes | Amounts | Events
NEAREST_TO_CERTAIN = 1e-6
KNOTS = ndtri([0.05, 0.25, 0.5, 0.75, 0.95])
SLIGHT_RIDGE, PRIOR_ROWS = 0.01, 20
MOST_FITTED_ROWS = 50_000


@dataclass(frozen=True)
class Fit:
    """Any kind of prediction, as the linear predictor of a generalised linear model."""

    family: Family
    outcome: Floats
    linear: Floats
    weights: Floats
    precision: Floats
    """One over the dispersion."""
    offset: Floats
    """What is known beforehand: the log of an exposure."""

    @cached_property
    def mean(self) -> Floats:
        return self.family.mean(self.linear + self.offset)

    @cached_property
    def deviance(self) -> Floats:
        return self.family.deviance(self.outcome, self.linear + self.offset)

    @cached_property
    def centred(self) -> Floats:
        return np.asarray(self.linear - np.average(self.linear, weights=self.weights * self.precision))

    def take(self, inside: Bools | slice) -> "Fit":
        arrays = self.outcome, self.linear, self.weights, self.precision, self.offset
        return Fit(self.family, *(array[inside] for array in arrays))

    def coefficients(self, inputs: Floats, ridge: float) -> Floats:
        """For the inputs that, added to the predictions, fit best. The ridge has no units."""
        weights = self.weights * self.precision
        sizes = np.sqrt(np.square(inputs) @ weights / len(weights))
        sizes[sizes == 0] = 1
        scaled = inputs / sizes[:, None]
        return fit_glm(self.family, scaled, self.outcome, weights, self.linear + self.offset, ridge) / sizes

    def repaired(self, *inputs: Floats) -> "Fit":
        """With a new intercept, and these further inputs."""
        every = np.stack([np.ones(len(self.linear)), *inputs])
        return replace(self, linear=self.linear + self.coefficients(every, SLIGHT_RIDGE) @ every)

    def blank(self) -> "Fit":
        """The best constant."""
        return replace(self, linear=np.zeros(len(self.linear))).repaired()


def fit_of(losses: Predicted, weights: Floats) -> Fit:
    zeros = np.zeros(len(weights))
    if isinstance(losses, Amounts):
        precision = 1 / (np.square(losses.scale) * _variances(losses, weights))
        return Fit(NORMAL, losses.truth, losses.prediction, weights, precision, zeros)
    if isinstance(losses, Outcomes):
        doubt = max(nearest_to_certain(losses.score), NEAREST_TO_CERTAIN)
        log_odds = logit(np.clip(losses.score, doubt, 1 - doubt))
        fit = Fit(BINOMIAL, losses.happened, log_odds, weights, zeros + losses.size, zeros)
        return fit if losses.is_probability else _calibrated(fit, losses.score)
    log_rate = np.log(np.clip(losses.score, NEAREST_TO_CERTAIN, -np.log(NEAREST_TO_CERTAIN)))
    fit = Fit(POISSON, losses.happened, log_rate, weights, zeros + 1, np.log(losses.exposure))
    return fit if losses.is_rate else _calibrated(fit, losses.score)


def _variances(amounts: Amounts, weights: Floats) -> Floats:
    """Errors often grow with the prediction, so each tenth of the predictions has its own mean squared error."""
    tenths = even_blocks(np.unique(amounts.prediction, return_inverse=True)[1], int(np.clip(len(weights) / 50, 1, 10)))
    squares = np.square((amounts.truth - amounts.prediction) / amounts.scale)
    means = sum_by(tenths, weights * squares, 0) / sum_by(tenths, weights, 0)
    return np.asarray(np.maximum(means, means[means > 0].min() if means.any() else 1)[tenths])


def _calibrated(fit: Fit, score: Floats) -> Fit:
    """For a score that only ranks: a linear spline in its normal scores, which no rescaling of it changes."""
    _, places, counts = np.unique(score, return_inverse=True, return_counts=True)
    normal = ndtri((counts.cumsum() - counts / 2) / len(score))[places]
    return fit.blank().repaired(normal, *(np.maximum(normal - knot, 0) for knot in KNOTS))


def simple_formula(fit: Fit, searched: list[Feature], every: list[Feature]) -> Floats:
    """An additive model of the outcome, fitted to the searched rows, on `every` row.

    A number enters by its rank, and a name by its mean outcome.
    """
    blank = fit.blank()
    weights = fit.weights * fit.precision
    weights, residuals = weights / weights.mean(), fit.outcome - blank.mean
    values = []
    for feature in searched:
        totals, sizes = (sum_by(feature.codes, each, len(feature.names)) for each in (weights * residuals, weights))
        values.append(totals / (sizes + PRIOR_ROWS) if feature.edges is None else feature.ranks())
    some = slice(None, None, 1 + len(weights) // MOST_FITTED_ROWS)
    inputs = [each[feature.codes[some]] for each, feature in zip(values, searched, strict=True)]
    intercept, *slopes = blank.take(some).coefficients(np.stack([np.ones(len(inputs[0])), *inputs]), ridge=1)
    terms = ((slope * each)[feature.codes] for slope, each, feature in zip(slopes, values, every, strict=True))
    return np.asarray(blank.linear[0] + intercept + sum(terms))


def of_predictions(losses: Predicted, weights: Floats, formula: Floats, rivals: dict[str, Predicted]) -> Charges:
    fit = fit_of(losses, weights)
    recalibrated = fit.repaired(fit.centred)
    # The best model may give means or medians, so a miss must be to one side in size and in number too.
    may_be_medians = isinstance(losses, Amounts) and not mostly_one_value(losses.truth, weights)
    scale = 1 / np.square(losses.scale) if isinstance(losses, Amounts) else 1
    diagnose, ones = partial(_diagnose, fit, formula, np.broadcast_to(scale, len(weights))), np.ones(len(weights))
    suspicions = [
        Suspicion(*_along(direction, fit, recalibrated, may_be_medians=may_be_medians), diagnose)
        for direction in (ones, -ones, -fit.centred, formula - fit.linear)
    ]
    for name, rival in rivals.items():
        theirs = fit_of(rival, weights)
        gaps: list[Floats] = [fit.precision * (fit.deviance - theirs.deviance)]
        if may_be_medians:
            gaps.append(2 * np.sqrt(fit.precision) * (np.sqrt(fit.deviance) - np.sqrt(theirs.deviance)))
        saved = scale * (fit.deviance - theirs.deviance)
        suspicion = behind(Grades(fit.precision * fit.deviance), weights, name, gaps)
        suspicions.append(suspicion._replace(diagnose=partial(_behind, saved, name)))
    return Charges(suspicions, scale * fit.deviance, fit.family.loss)


def _behind(saved: Floats, name: str, inside: Bools) -> Diagnosis:
    return Diagnosis("behind", saved[inside], name)


def _along(
    direction: Floats, fit: Fit, recalibrated: Fit, *, may_be_medians: bool
) -> tuple[list[Floats], Floats, Floats]:
    """The signs that moving the predictions this way would help, with their spread and their margin."""
    step, residuals = direction * fit.precision, fit.outcome - fit.mean
    variance = fit.family.variance(recalibrated.mean)
    spread = direction * np.sqrt(fit.precision * variance)
    own, information = step * (fit.outcome - recalibrated.mean), np.square(spread)
    shared = np.nan_to_num(ratio(fit.weights @ own, fit.weights @ information))
    signs = [own - max(shared, 0) * information, step * residuals]
    if may_be_medians:
        signs.append(np.where(residuals == 0, -np.abs(spread), spread * np.sign(residuals)))
    unit = np.abs(spread) if fit.family is NORMAL else np.abs(step) * variance
    return signs, spread * np.sqrt(_case_control_factor(recalibrated)), LEAST_EFFECT * unit


def _case_control_factor(fit: Fit) -> Floats | float:
    """For the variance. Where weights depend on the outcome, a row's own does not show what the other would bring."""
    if fit.family is not BINOMIAL or not np.ptp(fit.weights) or not np.ptp(fit.outcome):
        return 1
    without, with_it = (fit.weights[fit.outcome == outcome].mean() for outcome in (0, 1))
    return np.asarray((with_it * (1 - fit.mean) + without * fit.mean) / np.where(fit.outcome, with_it, without))


def _diagnose(whole: Fit, formula: Floats, scale: Floats, inside: Bools) -> Diagnosis:
    """The fault is named for the simplest repair that does much of the good of all three together."""
    fit = whole.take(inside)
    fit = replace(fit, precision=scale[inside] / np.mean(scale[inside] * fit.deviance))
    observed, expected = (float(np.average(each, weights=fit.weights)) for each in (fit.outcome, fit.mean))

    def saved(repair: Fit) -> Floats:
        return np.asarray(scale[inside] * (fit.deviance - repair.deviance))

    most, sloped = saved(fit.repaired(fit.centred, formula[inside] - fit.linear)), fit.repaired(fit.centred)
    by_all, by_level, by_slope = (fit.weights @ each for each in (most, saved(fit.repaired()), saved(sloped)))
    fault: Fault = "uninformed"
    if by_level >= by_all / 2:
        fault = "too low" if observed > expected else "too high"
    elif by_slope >= by_all / 3 and sloped.centred @ fit.centred < fit.centred @ fit.centred:
        fault = "too extreme"
    return Diagnosis(fault, most, None, observed, expected)


def overconfidence(losses: Outcomes, weights: Floats) -> Suspicion:
    """Right less often than its confidence says, and than that confidence leads to elsewhere."""
    fit = fit_of(losses, weights)
    usual = fit.repaired(fit.centred).mean

    def diagnose(inside: Bools) -> Diagnosis:
        sizes = (weights * fit.precision)[inside]
        observed, expected = (float(np.average(each[inside], weights=sizes)) for each in (fit.outcome, fit.mean))
        saved = fit.precision * (np.minimum(usual, fit.mean) - fit.outcome)
        return Diagnosis("overconfident", saved[inside], None, observed, expected)

    gaps: list[Floats] = [usual - fit.outcome, fit.mean - fit.outcome]
    suspicion = of_gaps(Grades(1 - fit.outcome, losses.size), weights, gaps, diagnose)
    return suspicion._replace(spread=np.sqrt(fit.precision * usual * (1 - usual)))
