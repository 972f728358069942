"""How far a model of numbers misses, in one sentence."""

from evalsheet.results import Estimate, Results
from evalsheet.wording.phrases import quantity


def average_miss(results: Results) -> str:
    mae, bias = results.estimate("mae"), results.estimate("bias")
    assert mae
    assert bias
    if mae.value == 0:
        return "The model predicts every one of these values exactly."
    return f"The model misses by {quantity(results, mae, named=True)} on average{_lean(bias, mae)}."


def _lean(bias: Estimate, mae: Estimate) -> str:
    """Said only if the bias is clear of zero, and over a tenth of the average miss."""
    if bias.low is None or bias.high is None or abs(bias.value or 0) <= (mae.value or 0) / 10:
        return ""
    if bias.low > 0:
        return ", and tends to predict too high"
    return ", and tends to predict too low" if bias.high < 0 else ""
