"""Page one's words: the verdict, which rows, which measure, and compared with what."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from evalsheet.results import Breakdown, Results, Summary
from evalsheet.wording.attention import what_needs_attention
from evalsheet.wording.baseline import at_its_threshold, is_the_main_measure, shortfall, standing
from evalsheet.wording.changes import since_previous, since_reference
from evalsheet.wording.counterparts import opposite
from evalsheet.wording.gates import gates_outcome
from evalsheet.wording.phrases import capital, listing, lower, quantity, rests_on_default, stated, threshold_phrase
from evalsheet.wording.rivals import MOST_NAMED, decisive, standings
from evalsheet.wording.rows import doubts_about_the_rows, whether_held_out, which_rows


def summarise(
    results: Results,
    opening: str,
    rows_detail: str,
    breakdown: Breakdown | None,
    caveat: str = "",
    *,
    then: Iterable[str] = (),
    about_baseline: Iterable[str] = (),
    about_rivals: Iterable[str] = (),
    about_groups: Iterable[str] = (),
    held_out: str = "",
    dependence_is_said: bool = False,
    rule_has_score: bool = False,
    heavy_tailed: bool = False,
) -> Summary:
    """All but the results are the task's own words, which go among those that every task has.

    `opening` is one sentence on what the model does, and `then` are any more. `held_out` says why the rows were new to
    the model, if no check found otherwise. Two flags leave out what `rows_detail` or the baseline's rule says,
    and `heavy_tailed` adds how rare a fault could have been missed.
    """
    if (headline := results.setup.headline) in results.settings.measures:
        opening, then = stated(results, headline), [opening, *then]
    verdict = [opening, *then, gates_outcome(results.gates), *since_previous(results), *since_reference(results)]
    verdict += [*_against_baseline(results), *_against_rivals(results)]
    verdict += [*about_rivals, *_disagreements(results)]
    if results.setup.one_origin:
        verdict.append("That holds for this one period, and another could turn out differently.")
    verdict += what_needs_attention(results, about_groups)
    rows = [
        *which_rows(results, rows_detail, dependence_is_said=dependence_is_said),
        whether_held_out(results, held_out),
    ]
    return Summary(
        opening=opening,
        verdict=_joined(verdict),
        rows=_joined(rows),
        measure=_joined(_measure(results)),
        baseline=_joined(_baseline(results, about_baseline, rule_has_score=rule_has_score)),
        caveat=_joined([*doubts_about_the_rows(results, heavy_tailed=heavy_tailed), caveat]),
        breakdown=breakdown,
    )


def _joined(sentences: Iterable[str]) -> str:
    return " ".join(filter(None, sentences))


def _against_baseline(results: Results) -> Iterator[str]:
    headline, short = results.task_headline, shortfall(results)
    if rests_on_default(results, headline):
        headline = next((key for key in results.setup.judged_on if is_the_main_measure(results, key)), headline)
    overall, difference = standing(results, headline), results.difference(headline)
    if short and short != headline:
        where = f"It {overall}, but {threshold_phrase(results)}" if overall else at_its_threshold(results)
        yield f"{where} it {standing(results, short)}."
    elif not difference:
        if not (results.setup.rivals or results.previous or (results.suite and results.setup.trained_baseline)):
            yield "No baseline is declared to judge that against."
    elif not overall or (difference.low is None and not short):
        yield "These rows cannot show whether it beats the baseline."
    elif difference.verdict == "cannot tell" and difference.low != difference.high:
        yield f"It {overall}: these data cannot tell the two apart."
    else:
        yield f"It {overall}."


def _against_rivals(results: Results) -> Iterator[str]:
    if phrases := list(standings(results)):
        keys = set(results.setup.rivals.values())
        opening = "It"
        if len(keys) == 1 and keys != {results.setup.headline}:
            opening = f"On {lower(results.measures[min(keys)].label)}, it"
        if any(rests_on_default(results, key) for key in keys):
            phrases[-1] += f" {threshold_phrase(results)}"
        in_groups = any(f.code == "worse_than_rival" and f.evidence == "behind" for f in results.findings)
        yield f"{opening} {listing(phrases)}{', but falls behind in some groups' if in_groups else ''}."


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
        yield f"But the measures disagree: by {lower(results.measures[key].label)}, it {listing(phrases)}."


def _measure(results: Results) -> Iterator[str]:
    measure, estimate = results.measures[results.setup.headline], results.estimate(results.setup.headline)
    assert estimate
    if estimate.value is None:
        yield f"{measure.label}, which is undefined here because {estimate.reason}."
    elif rests_on_default(results, measure.key):
        yield f"{measure.label}, {threshold_phrase(results)}: {quantity(results, estimate)}."
    else:
        yield f"{measure.label}: {quantity(results, estimate)}."
    yield measure.meaning
    if (asked := results.settings.headline) and asked.why:
        yield asked.why


def _baseline(results: Results, more: Iterable[str], *, rule_has_score: bool) -> Iterator[str]:
    headline = results.task_headline
    measure, baseline = results.measures[headline], results.estimate(headline, model="baseline")
    if not baseline or not baseline.rule:
        yield "The card gives no baseline, such as the score of guessing."
        yield (
            "Only the rival models put the score in context." if results.setup.rivals else "Alone, a score says little."
        )
        return
    score = f", for which {lower(measure.label)} is {quantity(results, baseline, bare=True)}"
    yield f"{capital(baseline.rule)}{'' if baseline.value is None or rule_has_score else score}."
    yield from more
    if results.settings.baseline.column is None and not results.setup.trained_baseline:
        yield "No training baseline is declared."
