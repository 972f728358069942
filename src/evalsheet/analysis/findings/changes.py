"""Findings about what has changed since the previous report, or since a reference set."""

from collections.abc import Iterator

from evalsheet.results import PREVIOUS, Difference, Finding, Results, cite
from evalsheet.results.stability import LARGE_SHIFT, SOME_SHIFT
from evalsheet.wording.changes import has_slipped, main_change, slipped_slices, standing, subject_slice
from evalsheet.wording.harms import falls_behind
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import group_name, group_phrase, quantity
from evalsheet.wording.rivals import figures, sides


def worse_than_previous(results: Results) -> Iterator[Finding]:
    """A fall on all the rows has its own finding, which every group would only repeat."""
    overall = main_change(results)
    if overall and overall.verdict == "worse":
        yield _fall(results, overall)
    if not (overall and has_slipped(overall)):
        clearest: dict[str, Difference] = {}
        for change in slipped_slices(results):
            clearest.setdefault(str(change.slice), change)
        yield from (_fall(results, change) for change in clearest.values())


def _fall(results: Results, change: Difference) -> Finding:
    subject = f"For {group_phrase(change.slice)}, the model" if change.slice else "The model"
    return Finding(
        code="worse_than_previous",
        severity="warning" if has_slipped(change) else "note",
        slice=change.slice,
        message=f"{subject} {standing(results, change, 'in the previous report')}. {figures(results, change)}",
        advice="Find what has changed in the cases, the inputs or the model. Plan on today’s figure.",
        evidence=PREVIOUS,
        records=cite(change, *sides(results, change)),
        brief=falls_behind(results, change, "it did last time", *sides(results, change)) if change.slice else "",
    )


def population_shift(results: Results) -> Iterator[Finding]:
    """A warning is for the scored rows alone. Other test sets are chosen for being different."""
    moves = [(results.estimate("psi"), "the previous report", PREVIOUS)]
    if subject := subject_slice(results):
        moves.append((results.estimate("psi", slice=subject), f"“{group_name(results.slicings['sets'][0])}”", "shift"))
    for psi, since, evidence in moves:
        if psi and (psi.low or 0) >= SOME_SHIFT:
            is_large = (psi.low or 0) >= LARGE_SHIFT
            yield Finding(
                code="population_shift",
                severity="warning" if is_large else "note",
                slice=psi.slice,
                message=f"The scores have moved{' a long way' if is_large else ''} since {since}, so the cases or the "
                f"model have changed. The population stability index is {quantity(results, psi)}.",
                advice="Check the inputs for a fault, and that any threshold still flags the share that it should.",
                evidence=evidence,
                records=cite(psi),
                brief=f"Its scores have moved{' a long way' if is_large else ''} since {since}, so the cases or the "
                "model have changed, and earlier results may no longer hold.",
            )
    yield from _moved_without_a_fall(results)


def _moved_without_a_fall(results: Results) -> Iterator[Finding]:
    """One for all the other sets. Those on which the model does worse have their own."""
    said = [subject_slice(results), *(each.slice for each in results.contrasts if each.flagged)]
    found = (results.estimate("psi", slice=slice) for slice in results.slicings.get("sets", []) if slice not in said)
    if not (moved := [psi for psi in found if psi and (psi.low or 0) >= LARGE_SHIFT]):
        return
    most = max(moved, key=lambda psi: psi.value or 0)
    others = f" and on {count(len(moved) - 1, 'other set')}" if len(moved) > 1 else ""
    where = f"“{group_name(most.slice)}”{others}"
    yield Finding(
        code="population_shift",
        severity="note",
        message=f"The model’s scores are very different on {where}. That alone is no fault, but a cut-off on them "
        f"could act differently there. The population stability index {'reaches' if others else 'is'} "
        f"{quantity(results, most)}, where over {LARGE_SHIFT} is large.",
        advice="If the model will meet data like this, check any threshold on such data.",
        evidence="shift",
        records=cite(*moved),
        brief=f"Its scores look very different on {where}. That alone is no fault.",
    )
