"""What recalibration would gain, in a sentence."""

from evalsheet.results import RECALIBRATIONS, Difference, Results
from evalsheet.wording.phrases import quantity

METHOD_NAMES = dict(zip(RECALIBRATIONS, ("Temperature scaling", "Platt scaling", "Isotonic regression"), strict=True))


def _changes(results: Results) -> list[Difference]:
    return [d for name in RECALIBRATIONS if (d := results.difference("brier", model=name, against="model"))]


def recommended_recalibration(results: Results) -> str | None:
    """Of the methods that clearly help, a simpler one is chosen unless it gains much less."""
    gains = {change.model: -(change.value or 0) for change in _changes(results) if change.verdict == "better"}
    return next((name for name, gain in gains.items() if gain >= 0.9 * max(gains.values())), None)


def best_recalibration(results: Results) -> str:
    """Empty when none was fitted."""
    if not (changes := _changes(results)):
        return ""
    if not (name := recommended_recalibration(results)):
        if all(change.verdict == "worse" for change in changes):
            return "Recalibration makes the Brier score worse here, so keep the probabilities as they are."
        return "No recalibration is shown to improve the Brier score."
    before, after = results.estimate("brier"), results.estimate("brier", model=name)
    assert before
    assert after
    figures = f"from {quantity(results, before, bare=True)} to {quantity(results, after, bare=True)}"
    return f"{METHOD_NAMES[name]} improves the Brier score {figures}."


def recalibration_advice(results: Results) -> str:
    """Recalibration is not advised where it was tried to no gain."""
    if _changes(results) and not recommended_recalibration(results):
        return f"Do not read the scores as chances. {best_recalibration(results)}"
    return f"Recalibrate before anyone reads the scores as chances. {best_recalibration(results)}".strip()
