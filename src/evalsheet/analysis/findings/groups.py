"""Findings about groups."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from evalsheet.results import Difference, Finding, Gap, Results, cite
from evalsheet.wording.groups import about_a_gap, explanation, shortcut_figures
from evalsheet.wording.harms import falls_behind, served_worse
from evalsheet.wording.names import named
from evalsheet.wording.phrases import for_whom, group_phrase, listing, plain, quantity, rests_on_default
from evalsheet.wording.rivals import figures, sides

FROM_GROUPS = 0.5
_TRADES = {"recall": "misses more", "fpr": "raises more false alarms"}
_IN_RETURN = {"recall": " In return it raises fewer false alarms there.", "fpr": " In return it catches more there."}


def subgroup_gap(results: Results, of_the_task: Iterable[Finding] = ()) -> Iterator[Finding]:
    """At most one for each group: how it is served worse, or what the task says of it, or a gap with its cause."""
    said = set()
    for finding in sorted(
        (*_served_worse(results), *of_the_task, *_explained(results)), key=lambda f: f.severity == "note"
    ):
        if str(finding.slice) not in said:
            said.add(str(finding.slice))
            yield finding


def _served_worse(results: Results) -> Iterator[Finding]:
    groups = [sorted(gaps, key=_strength, reverse=True) for _, gaps in groupby(results.gaps, lambda gap: gap.slice)]
    weak = [(worse, gaps) for gaps in groups if (worse := [gap for gap in gaps if gap.worse])]
    # An intersection often repeats what one of its columns says, so single columns come first.
    for worse, gaps in sorted(weak, key=lambda pair: (len(pair[0][0].slice), -_strength(pair[0][0]))):
        worse = [gap for gap in worse if not rests_on_default(results, gap.metric)] or worse
        # A rate says more to most readers than a score of ranking does.
        worse.sort(key=lambda gap: gap.metric in ("roc_auc", "average_precision", "gini", "ks"))
        # More misses with fewer false alarms is a trade, and telling half of it would mislead.
        traded = [
            gap for gap in gaps if {gap.metric, worse[0].metric} == set(_TRADES) and gap.flagged and not gap.worse
        ]
        opening = _TRADES[worse[0].metric] if traded else "does worse"
        shown = [worse[0], *traded, *worse[1:]][:2]
        detail = " ".join(_against_the_rest(results, gap) for gap in shown)
        brief = served_worse(results, worse[0]) + (_IN_RETURN[worse[0].metric] if traded else "")
        yield about_a_gap(results, f"{opening} for {group_phrase(worse[0].slice)}. {detail}", brief, *shown)


def _explained(results: Results) -> Iterator[Finding]:
    for gap in results.gaps:
        if gap.explained_by and results.measures[gap.metric].better and not rests_on_default(results, gap.metric):
            cause = explanation(results, gap.metric, gap.explained_by)
            claim = f"looks worse for {group_phrase(gap.slice)}, {cause}."
            brief = f"It looks worse {for_whom(gap.slice)}, {cause}."
            yield about_a_gap(results, f"{claim} {_against_the_rest(results, gap)}", brief, gap)


def _against_the_rest(results: Results, gap: Gap) -> str:
    own = results.estimate(gap.metric, slice=gap.slice)
    assert own
    rest = quantity(results, gap.rest, bare=True)
    return f"{plain(results, gap.metric)}: {quantity(results, own)}, against {rest} elsewhere."


def _strength(gap: Gap | Difference) -> float:
    """The gap in interval widths, which still ranks gaps when their p-values are all too small to tell apart."""
    return abs(gap.value or 0) / ((gap.high or 0) - (gap.low or 0) or 1)


def worse_than_rival(results: Results) -> Iterator[Finding]:
    """A rival that is better on all the rows has its own finding, which every group would only repeat."""
    behind = {
        d.against
        for d in results.differences
        if not d.slice and d.verdict == "worse" and d.metric == results.setup.rivals.get(d.against)
    }
    others = results.setup.rivals.keys() - behind
    worse = [d for d in results.differences if d.slice_kind == "group" and d.verdict == "worse" and d.against in others]
    worse = [difference for difference in worse if not rests_on_default(results, difference.metric)]
    strongest = {(d.against, str(d.slice)): d for d in sorted(worse, key=_strength)}
    for difference in sorted(strongest.values(), key=lambda d: (len(d.slice), -_strength(d))):
        yield Finding(
            code="worse_than_rival",
            severity="warning",
            slice=difference.slice,
            message=f"The model does worse than “{difference.against}” for {group_phrase(difference.slice)}. "
            f"{figures(results, difference)}",
            advice="Changing models would serve this group worse. Find the cause, or accept the loss knowingly.",
            evidence="behind",
            records=cite(difference),
            brief=falls_behind(results, difference, f"“{difference.against}”", *sides(results, difference)),
        )


def group_shortcut(results: Results) -> Iterator[Finding]:
    found: list[set[str]] = []
    for shortcut in sorted(results.shortcuts, key=lambda shortcut: len(shortcut.columns)):
        overall = results.difference(shortcut.alone.metric)
        is_new = not any(columns <= set(shortcut.columns) for columns in found)
        if shortcut.are_bands:
            found.append(set(shortcut.columns))
        elif overall and overall.verdict == "better" and (shortcut.from_groups or 0) >= FROM_GROUPS and is_new:
            found.append(set(shortcut.columns))
            names = listing(f"“{named(column)}”" for column in shortcut.columns)
            yield Finding(
                code="group_shortcut",
                severity="warning",
                message=f"Most of the model’s score could be had from {names} alone. "
                + shortcut_figures(results, shortcut),
                advice="Judge the model by its results within groups, and against a rule that knows only the group.",
                evidence="shortcut",
                records=cite(shortcut),
                brief=f"Most of its score comes from knowing {names} alone, so within one group it does far less "
                "than these figures suggest.",
            )
