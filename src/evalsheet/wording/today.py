"""How the model stands against what could be used in its place."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from evalsheet.results import PREVIOUS, Difference, Estimate, Finding, Point, Results, Setting
from evalsheet.results.citations import evidence_for
from evalsheet.wording.attention import about_comparisons, merged, point_of
from evalsheet.wording.baseline import at_its_threshold, is_the_main_measure, shortfall, standing
from evalsheet.wording.changes import main_change, since_previous, since_reference
from evalsheet.wording.counterparts import opposite
from evalsheet.wording.harms import has_words, side_by_side
from evalsheet.wording.names import named
from evalsheet.wording.phrases import (
    capital,
    for_whom,
    joined,
    listing,
    lower,
    plain,
    quantity,
    rests_on_default,
    threshold_phrase,
)
from evalsheet.wording.ratios import REFERENCES
from evalsheet.wording.rivals import MOST_NAMED, decisive, sides, standings

_NOTHING_TODAY = "Not compared. Nothing in use today was tested beside it, so it may or may not be an improvement."


def against_what_is_used(results: Results, about_rivals: Iterable[str], opponent: str) -> list[Point]:
    """A rival or the task's `opponent` is taken to be in use, or failing those a baseline column. No constant is."""
    column, findings = results.settings.baseline.column, about_comparisons(results)
    is_a_floor = bool(column and results.setup.rivals and not opponent)
    opponent = opponent or (named(column) if column else "")
    sentences = [*_against_rivals(results), *about_rivals]
    if opponent:
        sentences += _against_baseline(results, f"{'the baseline ' * is_a_floor}“{opponent}”")
    if column:
        sentences += (_figures(results, each) for each in _quoted(results, "baseline"))
    elif opponent and (main := _difference(results, results.task_headline, "baseline", {})):
        # The tables know the opponent only by what stands for it, so that is named too.
        ours, theirs = sides(results, main)
        sentences.append(f"{capital(side_by_side(results, ours, theirs))} for {theirs.rule}.")
    sentences += [*_since_previous(results), *since_reference(results)]
    if results.previous and not (opponent or results.setup.rivals):
        sentences.append("No other model was tested beside it.")
    is_alone = not (opponent or results.setup.rivals or results.previous)
    sentences.insert(0, _NOTHING_TODAY if is_alone else _in_a_word(results, opponent, is_a_floor=is_a_floor))
    # Beside a real alternative, beating a constant rule is no news. Failing to is.
    constant = [] if opponent else list(_against_baseline(results))
    if shortfall(results):
        sentences += constant
    sentences += _disagreements(results)
    is_aside = is_alone and constant and not shortfall(results)
    if results.setup.one_origin:
        (constant if is_aside else sentences).append(
            "That holds for this one period, and another could turn out differently."
        )
    said = [each for each in findings if not each.brief]
    evidence = (
        "comparison" if results.setup.rivals else PREVIOUS if results.previous else "measures" if opponent else ""
    )
    first = Point(
        text=joined(sentences),
        severity=said[0].severity if said and said[0].severity != "note" else None,
        evidence=said[0].evidence if said else evidence,
    )
    points = [first, *merged(point_of(each) for each in findings if each.brief)]
    if is_aside:
        # A skimmer would take "clearly beats" for the comparison that is missing.
        line = joined(constant).replace("It clearly beats", "It does better than a simple rule:")
        points.append(Point(text=line, severity="note"))
    return points


def compared_on(results: Results) -> list[Difference]:
    """What that comparison rests on: the losses that it tells of, the figures that it gives, or else its verdicts."""
    rivals, change = results.setup.rivals, main_change(results)
    losses = (evidence_for(results, each) for each in about_comparisons(results) if not each.brief)
    found = [each for records in losses for each in records if isinstance(each, Difference)]
    if len(rivals) == 1:
        found += _quoted(results, next(iter(rivals)))
    if change and change.verdict:
        found.append(_easiest(results, change))
    verdicts = [decisive(results, key, name) for name, key in rivals.items()]
    return found or list(filter(None, verdicts or [results.difference(results.task_headline)]))


def reservations(results: Results) -> dict[str, Finding]:
    """Where a rival serves some group better: each sentence, with the finding that it comes from."""
    said = {}
    if behind := [each for each in results.findings if each.code == "worse_than_rival" and each.evidence == "behind"]:
        places = list(dict.fromkeys(for_whom(each.slice) for each in behind))
        said[f"But it falls behind {places[0] if len(places) == 1 else 'in some groups'}."] = behind[0]
    for finding, ours, theirs in islice(_wider_gaps(results), 1):
        new, old = (quantity(results, each, bare=True) for each in (ours, theirs))
        reference = next(each for each in results.slicings[REFERENCES] if each.keys() == ours.slice.keys())
        change = "creates a gap" if (theirs.high or 1) >= 1 else "widens the gap"
        sentence = (
            f"{'It also' if said else 'But it'} {change} {for_whom(ours.slice)}: favourable decisions come {new} times "
            f"as often as {for_whom(reference)}, against {old} under “{theirs.model}”."
        )
        said[sentence] = finding
    return said


def _wider_gaps(results: Results) -> Iterator[tuple[Finding, Estimate, Estimate]]:
    """Each adverse impact that a rival clearly has less of, with the model's ratio and the rival's."""
    for finding in (each for each in results.findings if each.code == "adverse_impact" and each.severity != "note"):
        ours, *_ = evidence_for(results, finding)
        if isinstance(ours, Estimate) and ours.high is not None:
            rivals = (results.estimate(ours.metric, model=name, slice=ours.slice) for name in results.setup.rivals)
            yield from ((finding, ours, theirs) for theirs in rivals if theirs and (theirs.low or 0) > ours.high)


def _in_a_word(results: Results, opponent: str, *, is_a_floor: bool) -> str:
    found = [decisive(results, key, name) for name, key in results.setup.rivals.items()]
    baseline = results.difference(results.task_headline) if opponent else None
    # Beside a rival, beating the baseline is the least to expect. Only failing to bears on the verdict.
    found += [None if is_a_floor and baseline and baseline.verdict == "better" else baseline, main_change(results)]
    verdicts = {"cannot tell" if each.explained_by else each.verdict for each in found if each and each.verdict}
    if verdicts == {"better", "cannot tell"}:
        return "Better than some."
    if len(verdicts) != 1:
        return "Mixed." if verdicts else "Cannot tell."
    has_losses = any(finding.code in ("worse_than_rival", "worse_than_previous") for finding in results.findings)
    has_losses |= any(_wider_gaps(results))
    return "Better overall." if verdicts == {"better"} and has_losses else f"{capital(min(verdicts))}."


def _against_baseline(results: Results, name: str = "") -> Iterator[str]:
    headline, short = results.task_headline, shortfall(results)
    if rests_on_default(results, headline):
        headline = next((key for key in results.setup.judged_on if is_the_main_measure(results, key)), headline)
    overall, difference = standing(results, headline, name), results.difference(headline)
    if short and short != headline:
        place = f"It {overall}, but {threshold_phrase(results)}" if overall else at_its_threshold(results)
        yield f"{place} it {standing(results, short, name)}."
    elif not difference:
        return
    elif not overall or (difference.low is None and not short):
        yield f"This test cannot show whether it beats {name or 'a simple rule'}."
    elif difference.verdict == "cannot tell" and difference.low != difference.high:
        yield f"It {overall}: these data cannot tell the two apart."
    else:
        yield f"It {overall}."


def _against_rivals(results: Results) -> Iterator[str]:
    rivals = results.setup.rivals
    if phrases := list(standings(results)):
        if any(rests_on_default(results, key) for key in rivals.values()):
            phrases[-1] += f" {threshold_phrase(results)}"
        yield f"It {listing(phrases)}."
        if len(rivals) == 1:
            yield from (_figures(results, each) for each in _quoted(results, next(iter(rivals))))
        yield from reservations(results)
    elif rivals:
        yield f"It cannot be compared with {listing(f'“{name}”' for name in list(rivals)[:MOST_NAMED])} here."


def _since_previous(results: Results) -> Iterator[str]:
    for place, sentence in enumerate(since_previous(results)):
        yield sentence
        if not place and (change := main_change(results)) and change.verdict:
            yield _figures(results, _easiest(results, change))


def _quoted(results: Results, other: str) -> list[Difference]:
    """For decisions, both sides of the trade. Otherwise, the measure that the verdict rests on."""
    main = results.difference(results.task_headline)
    if other != "baseline":
        main = decisive(results, results.setup.rivals[other], other)
    if not (main and main.verdict):
        return []
    shown = [_easiest(results, main)]
    if results.estimate("fpr") and not results.setup.default_threshold:
        keys = "recall", "cost" if "cost" in results.measures else "fpr"
        trade = [found for key in keys if (found := _difference(results, key, other, main.at))]
        # Beside a clear verdict, a gap that could be chance would only confuse.
        clear = [each for each in trade if each.verdict != "cannot tell" or main.verdict == "cannot tell"]
        borne_out = any(each.verdict == main.verdict for each in clear)
        shown = clear if borne_out else [*shown, *clear]
    return shown


def _easiest(results: Results, difference: Difference) -> Difference:
    """In place of a bare score, a measure that gives the same verdict and can be put in everyday words."""
    if results.measures[difference.metric].unit != "index" or has_words(results, difference.metric):
        return difference
    shares = [key for key in results.setup.key_metrics if results.measures[key].unit == "share"]
    keys = ["roc_auc"] if difference.metric == "gini" else [key for key in shares if not rests_on_default(results, key)]
    found = (_difference(results, key, difference.against, difference.at) for key in keys)
    return next((each for each in found if each and each.verdict == difference.verdict), difference)


def _difference(results: Results, metric: str, against: str, at: Setting) -> Difference | None:
    found = results.difference(metric, against=against, at=at)
    return found if found and found.verdict else None


def _figures(results: Results, difference: Difference) -> str:
    return f"{capital(side_by_side(results, *sides(results, difference)))}."


def _disagreements(results: Results) -> Iterator[str]:
    """One sentence for each measure that turns a verdict round."""
    verdicts = [results.difference(results.setup.headline)]
    verdicts += [decisive(results, key, name) for name, key in results.setup.rivals.items()]
    turned = sorted(filter(None, (opposite(results, each) for each in verdicts)), key=lambda each: each.metric)
    for key, differences in groupby(turned, lambda each: each.metric):
        others = defaultdict(list)
        for each in list(differences)[:MOST_NAMED]:
            others[each.verdict].append("the baseline" if each.against == "baseline" else f"“{each.against}”")
        phrases = (f"{'beats' if v == 'better' else 'does worse than'} {listing(names)}" for v, names in others.items())
        yield f"But the measures disagree: by “{lower(plain(results, key))}”, it {listing(phrases)}."
