"""A finding for the tasks whose models can give quantiles."""

from collections.abc import Iterator

from evalsheet.analysis.findings.performance import narrow_intervals
from evalsheet.results import Finding, Results, cite
from evalsheet.results.prediction_intervals import QuantileLevels
from evalsheet.wording.phrases import quantity
from evalsheet.wording.quantiles import claim, leaning


def miscalibrated_quantiles(results: Results) -> Iterator[Finding]:
    """Ranges that are too narrow have a finding of their own, which this would repeat."""
    quantiles = QuantileLevels.find(results)
    if not quantiles or not any(quantiles.lean) or any(narrow_intervals(results)):
        return
    levels = (level for level, lean in zip(quantiles.level, quantiles.lean, strict=True) if lean)
    found = {level: each for level in levels if (each := results.estimate("quantile_coverage", at={"level": level}))}
    level = max(found, key=lambda level: abs((found[level].value or 0) - level))
    yield Finding(
        code="miscalibrated_quantiles",
        severity="warning",
        message=f"{leaning(quantiles)} The one that should be at or above {claim(level)} of the true values is at or "
        f"above {quantity(results, found[level])} of them.",
        advice="Shift them, using the misses on validation rows, before anyone plans on them.",
        evidence="quantiles",
        records=cite(quantiles, found[level]),
        brief=f"The estimate that should cover {claim(level)} of the true values covers "
        f"{quantity(results, found[level], bare=True)} of them, so plans that rest on it will be off.",
    )
