"""Calibration in groups, grades and sites, in sentences."""

from evalsheet.results import Results, Slice
from evalsheet.results.calibration import AT_A_NEW_SITE, CALIBRATED, GroupEvents
from evalsheet.wording.numbers import show

MATERIAL_EXCESS = 1.1
"""With many rows, even a trivial excess of events is beyond chance."""
RECALIBRATE_APART = "Recalibrate for those cases alone, before anyone relies on their chances."


def material_error(base_rate: float | None) -> float:
    """With a million rows even a trivial gap is beyond chance, so it must also be large enough to matter."""
    return 0.01 if base_rate is None else min(0.1, base_rate, 1 - base_rate) / 10


def understated_grades(results: Results) -> list[Slice]:
    """Those with more events than predicted, by the binomial test and after allowing for the number of grades."""
    if not (events := GroupEvents.find(results)):
        return []
    tested = zip(results.slicings[CALIBRATED], events.adjusted, strict=True)
    return [slice for slice, p_value in tested if p_value <= 1 - results.settings.intervals.level]


def materially_understated(results: Results) -> list[Slice]:
    ratios = ((slice, results.estimate("observed_expected", slice=slice)) for slice in understated_grades(results))
    return [slice for slice, ratio in ratios if ratio and (ratio.value is None or ratio.value >= MATERIAL_EXCESS)]


def at_a_new_site(results: Results) -> str:
    """Empty unless the sites were pooled."""
    if not (expected := results.estimate("observed_expected", at=AT_A_NEW_SITE)):
        return ""
    return f"At a new site, expect {show(results, expected).hedged} times as many events as the model predicts."
