"""What a model of numbers does, in plain words."""

from evalsheet.results import Results
from evalsheet.wording.phrases import quantity


def average_miss(results: Results) -> str:
    mae, bias = results.estimate("mae"), results.estimate("bias")
    assert mae
    assert bias
    if mae.value == 0:
        return "The model predicts every one of these values exactly."
    leans = bias.value and (bias.low or 0) * (bias.high or 0) > 0 and abs(bias.value) > (mae.value or 0) / 10
    lean = f", and tends to predict too {'high' if (bias.value or 0) > 0 else 'low'}" if leans else ""
    return f"The model misses by {quantity(results, mae, named=True)} on average{lean}."
