"""What a model of numbers does, in plain words."""

from evalsheet.results import Results, Summary
from evalsheet.wording.numbers import number
from evalsheet.wording.phrases import quantity
from evalsheet.wording.summary import summarise


def regression_summary(results: Results) -> Summary:
    low, high = (number(end, whole=False) for end in results.series["truth_range"].numbers("value"))
    spread = f", which is mostly between {low} and {high}" if low != high and results.setup.n >= 20 else ""
    return summarise(results, _opening(results), f"The model predicts “{results.card['truth']}”{spread}.")


def _opening(results: Results) -> str:
    mae, bias = results.estimate("mae"), results.estimate("bias")
    assert mae
    assert bias
    if mae.value == 0:
        return "The model predicts every one of these values exactly."
    leans = bias.value and (bias.low or 0) * (bias.high or 0) > 0 and abs(bias.value) > (mae.value or 0) / 10
    lean = f", and tends to predict too {'high' if (bias.value or 0) > 0 else 'low'}" if leans else ""
    return f"The model misses by {quantity(results, mae, likely=True)} on average{lean}."
