"""How far a model of numbers misses, in a sentence or two."""

from evalsheet.card.numeric import NumericCard
from evalsheet.results import Estimate, Results
from evalsheet.wording.phrases import likely, quantity
from evalsheet.wording.quantiles import how_often_it_holds


def opening_sentences(results: Results[NumericCard], miss: str) -> list[str]:
    """`miss` is the task's usual sentence. It says nothing of a model that only gives a high or a low estimate."""
    if results.task_headline == "wape" and (wape := results.estimate("wape")) and wape.value:
        share = quantity(results, wape, bare=True)
        miss = f"The model’s misses add up to {share} of the true total{likely(results, wape)}."
    spread = how_often_it_holds(results)
    if not results.settings.predicts_the_middle:
        return [spread]
    # The finding has the same figure, with what follows from it.
    return [miss] if any(finding.code == "narrow_intervals" for finding in results.findings) else [miss, spread]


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
