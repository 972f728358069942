"""What recalibration would gain, in a sentence."""

from evalsheet.results import RECALIBRATIONS, Results
from evalsheet.wording.phrases import quantity

METHOD_NAMES = dict(zip(RECALIBRATIONS, ("Temperature scaling", "Platt scaling", "Isotonic regression"), strict=True))


def best_recalibration(results: Results) -> str:
    """Empty when none was fitted. Of those that clearly help, a simpler one is named unless it gains much less."""
    changes = [d for name in RECALIBRATIONS if (d := results.difference("brier", model=name, against="model"))]
    if not changes:
        return ""
    gains = {change.model: -(change.value or 0) for change in changes if change.verdict == "better"}
    if not gains:
        if all(change.verdict == "worse" for change in changes):
            return "Recalibration makes the Brier score worse here, so keep the probabilities as they are."
        return "No recalibration is shown to improve the Brier score."
    name = next(name for name, gain in gains.items() if gain >= 0.9 * max(gains.values()))
    before, after = results.estimate("brier"), results.estimate("brier", model=name)
    assert before
    assert after
    figures = f"from {quantity(results, before, bare=True)} to {quantity(results, after, bare=True)}"
    return f"{METHOD_NAMES[name]} improves the Brier score {figures}."
