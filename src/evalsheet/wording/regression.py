"""What a model of numbers does, in plain words."""

from evalsheet.results import Breakdown, Portion, Results, Summary
from evalsheet.wording.numbers import number, show
from evalsheet.wording.phrases import quantity
from evalsheet.wording.summary import summarise


def regression_summary(results: Results) -> Summary:
    # With few rows the ends are withheld.
    low, high = (number(end or 0, whole=False) for end in results.series["truth_range"].columns["value"])
    spread = f", which is mostly between {low} and {high}" if low != high and results.setup.n >= 20 else ""
    return summarise(
        results, average_miss(results), f"The model predicts “{results.card['truth']}”{spread}.", _misses(results)
    )


def average_miss(results: Results) -> str:
    mae, bias = results.estimate("mae"), results.estimate("bias")
    assert mae
    assert bias
    if mae.value == 0:
        return "The model predicts every one of these values exactly."
    leans = bias.value and (bias.low or 0) * (bias.high or 0) > 0 and abs(bias.value) > (mae.value or 0) / 10
    lean = f", and tends to predict too {'high' if (bias.value or 0) > 0 else 'low'}" if leans else ""
    return f"The model misses by {quantity(results, mae, named=True)} on average{lean}."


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
