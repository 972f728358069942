"""A suite on page one, in plain words."""

from collections.abc import Iterator

from evalsheet.results import Benchmark, Results, Summary
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.suite.lines import SCORE, Line, averaged_in, lines_of, with_verdict
from evalsheet.tasks.scores.suite.words import left_out_of_overall, named
from evalsheet.wording.numbers import number
from evalsheet.wording.phrases import in_words, likely, listing, quantity
from evalsheet.wording.rivals import MOST_NAMED, decisive
from evalsheet.wording.summary import summarise

MOST_TOLD = 2
_CAVEAT = "Other benchmarks, wording or ways of marking could move these scores a long way."


def suite_summary(results: Results[ScoresCard]) -> Summary:
    lines, overall, averaged = lines_of(results), results.estimate(SCORE), len(averaged_in(results))
    assert overall
    then = []
    if overall.value is None:
        opening = f"The model was scored on {in_words(len(lines))} benchmarks, which are not averaged."
        then.append("Too few of them share a scale and direction for an average to mean anything.")
    else:
        score = quantity(results, overall, bare=True) + likely(results, overall)
        opening = f"Over {in_words(averaged)} benchmarks, the model’s average score is {score}."
        if results.measures[SCORE].unit == "share" and results.measures[SCORE].better == "higher":
            then.append(f"So it loses about {round(100 * (1 - overall.value))} of every 100 marks.")
        if results.measures[SCORE].better == "lower":
            then.append("A lower score is better.")
    summary = summarise(
        results,
        opening,
        _sizes(results.suite),
        None,
        _CAVEAT,
        then=then,
        about_rivals=_losses(results, lines),
        dependence_is_said=all(each.source == "ids" for each in results.setup.dependence),
    )
    measure = " ".join(_measure(results, lines)) if results.setup.headline == SCORE else summary.measure
    return summary.model_copy(update={"measure": measure} | _compared_with(results, lines))


def _measure(results: Results[ScoresCard], lines: list[Line]) -> Iterator[str]:
    yield results.measures[SCORE].meaning if averaged_in(results) else "Each benchmark’s mean score over its items."
    yield from left_out_of_overall(results)
    if any(line.results.measures[SCORE].better == "higher" for line in lines):
        is_mixed = any(line.results.measures[SCORE].better == "lower" for line in lines)
        yield f"Higher is taken as better{' unless marked' if is_mixed else ''}."
    if (asked := results.settings.headline) and asked.why:
        yield asked.why


def _sizes(suite: list[Benchmark]) -> str:
    fewest, most = (number(pick(each.items for each in suite)) for pick in (min, max))
    sentence = f"Each benchmark has {most if fewest == most else f'{fewest} to {most}'} items."
    if repeated := [each.name for each in suite if each.most_samples > 1]:
        where = "" if len(repeated) == len(suite) else f" in {named(repeated)}"
        sentence += f" Items{where} have several samples, and count once."
    return sentence


def _losses(results: Results[ScoresCard], lines: list[Line]) -> Iterator[str]:
    losses = {rival: found for rival in results.setup.rivals if (found := with_verdict(lines, rival, "worse"))}
    if not losses:
        if any(line.against for line in lines):
            yield "No single benchmark shows a clear loss."
        return
    verdicts = {rival: gap.verdict for rival in losses if (gap := decisive(results, SCORE, rival))}
    # A loss that the overall verdict hides comes first.
    rivals = sorted(losses, key=lambda rival: verdicts.get(rival) == "worse")
    alike: dict[frozenset[str], list[str]] = {}
    for rival in rivals:
        alike.setdefault(frozenset(line.name for line in losses[rival]), []).append(rival)
    phrases = [f"{_who(each)} on {named([line.name for line in losses[each[0]]])}" for each in alike.values()]
    if len(phrases) > MOST_TOLD:
        clearest = sorted((line.against[rival].p_value or 0, line.name) for rival in rivals for line in losses[rival])
        phrases = [f"one rival or more on {named(list(dict.fromkeys(name for _, name in clearest)))}"]
    opening = "But it" if verdicts.get(rivals[0]) in ("better", "cannot tell") else "It"
    yield f"{opening} falls behind {'; and behind '.join(phrases)}."


def _who(rivals: list[str]) -> str:
    return listing(f"“{name}”" for name in rivals) if len(rivals) <= MOST_NAMED else f"{in_words(len(rivals))} rivals"


def _compared_with(results: Results[ScoresCard], lines: list[Line]) -> dict[str, str]:
    """Where only some benchmarks have a chance level, the overall score has none."""
    if results.estimate(SCORE, model="baseline") or not (known := sum(bool(line.chance) for line in lines)):
        return {}
    which = "each benchmark" if known == len(lines) else f"{in_words(known)} of the benchmarks"
    rivals = " Each rival had the same items." if results.setup.rivals else ""
    return {"baseline": f"The score of guessing, on {which}.{rivals}"}
