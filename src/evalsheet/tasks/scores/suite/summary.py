"""A suite on page one, in plain words."""

from collections.abc import Iterator

from evalsheet.results import Benchmark, Results, Summary
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.suite.lines import SCORE, Line, averaged_in, lines_of, with_verdict
from evalsheet.tasks.scores.suite.words import left_out_of_overall, named
from evalsheet.wording.benchmarks import CAVEAT
from evalsheet.wording.numbers import number
from evalsheet.wording.phrases import in_words, likely, listing, quantity
from evalsheet.wording.rivals import decisive
from evalsheet.wording.summary import summarise

MOST_RIVALS_NAMED = 2


def suite_summary(results: Results[ScoresCard]) -> Summary:
    lines, overall, averaged = lines_of(results), results.estimate(SCORE), len(averaged_in(results))
    assert overall
    then = list(left_out_of_overall(results))
    if overall.value is None:
        opening = f"The model was scored on {in_words(len(lines))} benchmarks, which are not averaged."
        then.append("Too few of them share a scale and direction for an average to mean anything.")
    else:
        which = f"{in_words(averaged)} of " if averaged < len(lines) else ""
        score = quantity(results, overall, bare=True) + likely(results, overall)
        opening = f"Over {which}{in_words(len(lines))} benchmarks, the model’s average score is {score}."
        if results.measures[SCORE].better == "lower":
            then.insert(0, "A lower score is better.")
    summary = summarise(
        results,
        opening,
        _sizes(results.suite),
        None,
        CAVEAT,
        then=then,
        about_rivals=_losses(results, lines),
        dependence_is_said=all(each.source == "ids" for each in results.setup.dependence),
    )
    own = {} if overall.value is not None or results.setup.headline != SCORE else {"measure": _OWN_SCORES}
    return summary.model_copy(update=own | _compared_with(results, lines))


_OWN_SCORES = "Each benchmark’s own score, which is the mean over its items."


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
    phrases = [f"“{rival}” on {named([line.name for line in losses[rival]])}" for rival in rivals[:MOST_RIVALS_NAMED]]
    if others := rivals[MOST_RIVALS_NAMED:]:
        who = listing(f"“{rival}”" for rival in others) if len(others) < 3 else f"{in_words(len(others))} other rivals"
        phrases.append(f"{who} on some too")
    opening = "But it" if verdicts.get(rivals[0]) in ("better", "cannot tell") else "It"
    yield f"{opening} falls behind {'; and behind '.join(phrases)}."


def _compared_with(results: Results[ScoresCard], lines: list[Line]) -> dict[str, str]:
    """Where only some benchmarks have a chance level, the overall score has none."""
    if results.estimate(SCORE, model="baseline") or not (known := sum(bool(line.chance) for line in lines)):
        return {}
    which = "each benchmark" if known == len(lines) else f"{in_words(known)} of the benchmarks"
    rivals = " Each rival had the same items." if results.setup.rivals else ""
    return {"baseline": f"The score of guessing, on {which}.{rivals}"}
