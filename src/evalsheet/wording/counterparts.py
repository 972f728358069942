"""Where two usual measures give opposite verdicts, neither alone is the whole story."""

from evalsheet.results import Difference, Results
from evalsheet.wording.phrases import lower, rests_on_default
from evalsheet.wording.rivals import figures


def counterpart(results: Results, difference: Difference | None) -> Difference | None:
    """The same comparison by another usual measure, if that gives a clear verdict and a different one."""
    if not difference:
        return None
    for key in results.measures[difference.metric].counterparts:
        other = results.difference(key, against=difference.against, at=difference.at)
        is_said = difference.against == "baseline" and key in results.setup.judged_on
        if not other or is_said or rests_on_default(results, key):
            continue
        if other.verdict not in (None, "cannot tell", difference.verdict):
            return other
    return None


def opposite(results: Results, difference: Difference | None) -> Difference | None:
    return counterpart(results, difference) if difference and difference.verdict in ("better", "worse") else None


def the_other_way(results: Results, difference: Difference) -> str:
    label = lower(results.measures[difference.metric].label)
    return f"But by {label} it is {difference.verdict}. {figures(results, difference)}"
