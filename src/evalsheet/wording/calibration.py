"""Calibration in groups, grades and sites, in sentences."""

from evalsheet.results import Miscalibration, Results, Slice
from evalsheet.results.calibration import AT_A_NEW_SITE, CALIBRATED, GroupEvents
from evalsheet.wording.numbers import show
from evalsheet.wording.phrases import group_phrase, in_words, joined, listing

MOST_NAMED = 4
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


def miscalibrations(results: Results) -> list[Miscalibration]:
    """With the grades whose risk is understated, which a test of their own finds."""
    found = list(results.miscalibrations)
    for grade in materially_understated(results):
        predicted, observed = (results.estimate(key, slice=grade) for key in ("mean_prediction", "base_rate"))
        if predicted and observed and all(each.slice != grade for each in found):
            rates = {"predicted": predicted.value or 0, "observed": observed.value or 0}
            found.append(Miscalibration(slice=grade, least_error=0, **rates))
    return found


def where_off(results: Results, groups: list[Slice]) -> str:
    """Those of the groups that the findings name, and apart from them any that only share the error of all the rows."""
    warned = [*materially_understated(results), *(f.slice for f in results.findings if f.code == "miscalibrated")]
    warned = [group for group in _distinct(groups) if group in warned]
    off = [each.slice for each in results.miscalibrations if each.slice in groups]
    shared = [group for group in off if not any(other.items() <= group.items() for other in warned)]
    opening = "They are also" if warned else "The probabilities are"
    return joined(
        [
            f"The probabilities are off for {_some(warned)}." if warned else "",
            f"{opening} off for {_some(shared)}, but not clearly more than for all cases." if shared else "",
        ]
    )


def _distinct(groups: list[Slice]) -> list[Slice]:
    return list({str(group): group for group in groups}.values())


def _some(groups: list[Slice]) -> str:
    return listing(map(group_phrase, groups)) if len(groups) <= MOST_NAMED else f"{in_words(len(groups))} groups"


def at_a_new_site(results: Results) -> str:
    """Empty unless the sites were pooled."""
    if not (expected := results.estimate("observed_expected", at=AT_A_NEW_SITE)):
        return ""
    return f"At a new site, expect {show(results, expected).hedged} times as many events as the model predicts."
