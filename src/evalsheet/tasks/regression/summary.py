"""What a regression does, in plain words."""

from math import isnan

from evalsheet.results import Breakdown, Portion, Results, Summary
from evalsheet.tasks.regression.card import RegressionCard
from evalsheet.tasks.regression.findings import has_large_misses
from evalsheet.tasks.regression.series import MissSizes, TruthRange
from evalsheet.wording.misses import average_miss, opening_sentences
from evalsheet.wording.names import named
from evalsheet.wording.numbers import decimals_in, fixed, number, show
from evalsheet.wording.phrases import with_unit
from evalsheet.wording.summary import summarise


def regression_summary(results: Results[RegressionCard]) -> Summary:
    detail = f"The model predicts “{named(results.settings.truth)}”."
    opening, *then = opening_sentences(results, average_miss(results))
    misses = _misses(results) if results.settings.predicts_the_middle else None
    return summarise(
        results, opening, detail, misses, then=[*then, _usual_range(results)], heavy_tailed=has_large_misses(results)
    )


def _usual_range(results: Results) -> str:
    ends = TruthRange.of(results).value
    if results.setup.n < 20 or any(map(isnan, ends)):
        return ""
    low, high = (number(end, whole=False) for end in ends)
    return f"The true values are mostly between {low} and {with_unit(high, results.setup.unit)}." if low != high else ""


def _misses(results: Results) -> Breakdown | None:
    sizes, median, largest = MissSizes.of(results), results.estimate("median_ae"), results.value("max_error")
    if not (median and largest) or results.setup.n < 10 or len(sizes.share) < 2:
        return None
    unit = f" {results.setup.unit}" if results.setup.unit else ""
    half, most = show(results, median).value, number(sizes.size[1], whole=False)
    if (decimals := decimals_in(half)) is not None and decimals < (decimals_in(most) or 0):
        most = fixed(sizes.size[1], decimals)
    within = round(100 * sizes.share[1])
    fair, bad = within - 50, 100 - within
    worst = f"miss by {most} to {number(largest, whole=False)}{unit}"
    parts = [
        Portion(number="50", label=f"miss by up to {half}{unit}", share=0.5, style="good"),
        Portion(number=str(fair), label=f"miss by {half} to {most}{unit}", share=fair / 100, style="fair"),
        Portion(number=str(bad), label=worst, share=bad / 100, style="bad"),
    ]
    return Breakdown(title="Out of every 100 predictions", parts=parts)
