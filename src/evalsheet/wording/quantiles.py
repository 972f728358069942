"""A model's own ranges and quantiles, in sentences."""

from evalsheet.results import Results
from evalsheet.results.prediction_intervals import PredictionIntervals, QuantileLevels
from evalsheet.wording.numbers import setting
from evalsheet.wording.phrases import in_words, likely, listing, quantity

MOST_NAMED = 3


def claim(level: float) -> str:
    return f"{setting(100 * level)}%"


def how_often_it_holds(results: Results) -> str:
    """For a model with quantiles: of the range nearest to 80%, or else of the quantile furthest from the middle."""
    if not (quantiles := QuantileLevels.find(results)):
        return ""
    if ranges := PredictionIntervals.find(results):
        key, level = "interval_coverage", min(ranges.level, key=lambda level: abs(level - 0.8))
        aim = f"The model’s own ranges should hold the truth {claim(level)} of the time, and do"
    else:
        key, level = "quantile_coverage", max(quantiles.level, key=lambda level: abs(level - 0.5))
        name = "high" if level > 0.5 else "low" if level < 0.5 else "middle"
        aim = f"The truth should be at or under the model’s {name} estimate {claim(level)} of the time, and is"
    found = results.estimate(key, at={"level": level})
    assert found
    return f"{aim} {quantity(results, found, bare=True)} of the time{likely(results, found)}."


def leaning(quantiles: QuantileLevels) -> str:
    """Which quantiles are off, as a sentence. Empty if none is."""
    phrases = []
    for lean, side in ((1, "high"), (-1, "low")):
        levels = [claim(level) for level, own in zip(quantiles.level, quantiles.lean, strict=True) if own == lean]
        if levels:
            which = listing(levels) if len(levels) <= MOST_NAMED else f"{in_words(len(levels))} levels"
            phrases.append(f"too {side} at {which}")
    return f"The model’s quantiles are {', and '.join(phrases)}." if phrases else ""
