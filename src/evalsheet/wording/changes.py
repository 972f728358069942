"""What has changed since the previous report, or since a reference set, in sentences."""

from collections.abc import Iterator

from evalsheet.card.gates import BENCHMARK
from evalsheet.results import PREVIOUS, Contrast, Difference, Estimate, Results, Slice
from evalsheet.results.stability import LARGE_SHIFT, SOME_SHIFT
from evalsheet.wording.groups import explanation
from evalsheet.wording.phrases import group_name, rests_on_default


def main_change(results: Results) -> Difference | None:
    """Of the metrics that the model is judged on, the first that has got worse, or else the first that is compared."""
    changes = [
        change
        for key in results.setup.judged_on
        if not rests_on_default(results, key) and (change := results.difference(key, against=PREVIOUS))
    ]
    # Any but the first must hold up after allowing for how many there are.
    chance = (1 - results.settings.intervals.level) / max(len(changes), 1)
    falls = (each for each in changes if has_slipped(each) and (each is changes[0] or (each.p_value or 0) <= chance))
    return next(falls, changes[0] if changes else None) if results.previous else None


def has_slipped(change: Difference) -> bool:
    return change.verdict == "worse" and not change.explained_by


def slipped_slices(results: Results) -> list[Difference]:
    """The clearest first."""
    changes = (each for each in results.differences if each.against == PREVIOUS and each.slice and results.previous)
    falls = [each for each in changes if has_slipped(each) and not rests_on_default(results, each.metric)]
    return sorted(falls, key=lambda each: (len(each.slice), each.p_value or 0))


def subject_slice(results: Results) -> Slice | None:
    """The test set that the report is about, where that is not the reference."""
    shift, subject = results.settings.shift, results.setup.subject
    return {shift.column: subject} if shift and subject else None


def subject_change(results: Results) -> Contrast | None:
    """Chosen as `main_change` is."""
    own = [each for each in results.contrasts if each.slice and each.slice == subject_slice(results)]
    keys = [key for key in results.setup.judged_on if not rests_on_default(results, key)]
    changes = [each for key in keys for each in own if each.metric == key]
    return next((each for each in changes if each.flagged), changes[0] if changes else None)


def since_previous(results: Results) -> Iterator[str]:
    if not results.previous:
        return
    change = main_change(results)
    if not change or not change.verdict or change.low is None:
        yield "Its main measure cannot be compared with the previous report."
    else:
        is_uneven = slipped_slices(results) and not has_slipped(change)
        kinds = {each.slice_kind for each in slipped_slices(results)}
        where = "on some benchmarks" if kinds == {BENCHMARK} else "in some groups"
        but = f", though it has slipped {where}" if is_uneven else ""
        yield f"It {standing(results, change, 'in the previous report')}{but}."
    yield from results.previous.cautions


def since_reference(results: Results) -> Iterator[str]:
    """A fall is a finding, which says so itself."""
    if (change := subject_change(results)) and change.verdict and not change.flagged:
        where = f"on “{group_name(change.reference)}”"
        if results.setup.reference_was_learned:
            yield f"It {standing(results, change, where)}, which it learned from."
        elif change.verdict == "worse" and not change.explained_by:
            yield f"It may do a little worse than {where}."
        else:
            yield f"It {standing(results, change, where)}."


def standing(results: Results, change: Difference | Contrast, where: str) -> str:
    """Completes "The model …"."""
    if change.verdict not in ("better", "worse"):
        return f"is not shown to do better or worse than {where}"
    if change.explained_by:
        return f"looks {change.verdict} than {where}, {explanation(results, change.metric, change.explained_by)}"
    return f"does {change.verdict} than {where}"


def size_of_shift(psi: Estimate) -> str:
    """By the customary marks, which the whole interval must clear."""
    if psi.low is None or psi.high is None:
        return "unclear"
    if psi.low >= LARGE_SHIFT:
        return "large"
    if psi.low >= SOME_SHIFT:
        return "moderate" if psi.high < LARGE_SHIFT else "moderate or large"
    return "small" if psi.high < SOME_SHIFT else "small or moderate" if psi.high < LARGE_SHIFT else "unclear"
