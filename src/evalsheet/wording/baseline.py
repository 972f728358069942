"""How the model stands against the baseline, in a sentence."""

from evalsheet.results import Results
from evalsheet.wording.phrases import capital, plain, quantity, rests_on_default, threshold_phrase

_STANDING = {
    "better": "clearly beats {rule}",
    "worse": "does worse than {rule}",
    "cannot tell": "is not shown to beat {rule}",
}


def standing(results: Results, metric: str, name: str = "") -> str | None:
    """Completes "The model …". None when the metric is undefined for either side."""
    difference, baseline = results.difference(metric), results.estimate(metric, model="baseline")
    if not (difference and baseline and difference.verdict):
        return None
    if difference.low == difference.high == 0:
        return f"scores exactly the same as {name or baseline.rule}"
    return _STANDING[difference.verdict].format(rule=name or baseline.rule)


def shortfall(results: Results) -> str | None:
    """The first metric, of those that the model is judged on, where it fails to beat the baseline."""
    differences = filter(None, map(results.difference, results.setup.judged_on))
    # Too few clusters for an interval is a limit of the design, and no mark against the model.
    judged = (d for d in differences if d.low is not None or not results.setup.dependence)
    short = (d.metric for d in judged if d.verdict in ("worse", "cannot tell"))
    return next((key for key in short if not rests_on_default(results, key)), None)


def is_the_main_measure(results: Results, metric: str) -> bool:
    """The headline or, where that rests on a threshold that nobody chose, the measure that stands in for it."""
    return metric == next((key for key in results.setup.judged_on if not rests_on_default(results, key)), None)


def comparison(results: Results, metric: str, subject: str) -> str:
    """The standing, and then both figures."""
    model, baseline = results.estimate(metric), results.estimate(metric, model="baseline")
    assert model
    assert baseline
    figures = f"{quantity(results, model, bare=True)} against {quantity(results, baseline, bare=True)}"
    return f"{subject} {standing(results, metric)}. {plain(results, metric)}: {figures}."


def at_its_threshold(results: Results) -> str:
    return capital(threshold_phrase(results))
