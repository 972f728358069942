"""What a model of numbers does, in plain words."""

from evalsheet.results import Breakdown, Portion, Results, Summary
from evalsheet.wording.misses import average_miss
from evalsheet.wording.numbers import number, show
from evalsheet.wording.summary import summarise


def regression_summary(results: Results) -> Summary:
    # With few rows the ends are withheld.
    low, high = (number(end or 0, whole=False) for end in results.series["truth_range"].columns["value"])
    spread = f", which is mostly between {low} and {high}" if low != high and results.setup.n >= 20 else ""
    return summarise(
        results, average_miss(results), f"The model predicts “{results.card['truth']}”{spread}.", _misses(results)
    )


def _misses(results: Results) -> Breakdown | None:
    sizes, median, largest = results.series["miss_sizes"], results.estimate("median_ae"), results.value("max_error")
    if not (median and largest) or results.setup.n < 10 or len(shares := sizes.numbers("share")) < 2:
        return None
    unit = f" {results.setup.unit}" if results.setup.unit else ""
    half, most = show(results, median).value, number(sizes.numbers("size")[1], whole=False)
    fair, bad = round(100 * shares[1]) - 50, 100 - round(100 * shares[1])
    worst = f"miss by {most} to {number(largest, whole=False)}{unit}"
    parts = [
        Portion(number="50", label=f"miss by up to {half}{unit}", share=0.5, style="good"),
        Portion(number=str(fair), label=f"miss by {half} to {most}{unit}", share=fair / 100, style="fair"),
        Portion(number=str(bad), label=worst, share=bad / 100, style="bad"),
    ]
    return Breakdown(title="Out of every 100 predictions", parts=parts)
