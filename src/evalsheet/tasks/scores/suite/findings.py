"""What the overall score can hide: a benchmark on which the model has fallen behind, or does no better than chance."""

from collections.abc import Iterator

from evalsheet.card.gates import BENCHMARK
from evalsheet.results import Citation, Difference, Finding, Results, Slice, cite
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.suite.lines import SCORE, Line, is_suite, lines_of, not_above_chance, with_verdict
from evalsheet.tasks.scores.suite.words import MOST_NAMED, named
from evalsheet.wording.baseline import shortfall
from evalsheet.wording.phrases import in_words, listing, lower, quantity
from evalsheet.wording.rivals import sides


def losses_to_rivals(results: Results[ScoresCard]) -> Iterator[Finding]:
    """One for each rival and measure, whatever the overall verdict."""
    metrics = results.measures if is_suite(results) else {}
    for metric in metrics:
        lines = lines_of(results, metric)
        for rival in results.setup.rivals:
            losses = [(line, line.against[rival]) for line in with_verdict(lines, rival, "worse")]
            if metric != SCORE:
                # Another measure is news only where the score does not say the same.
                said = {line.name for line in with_verdict(lines_of(results), rival, "worse")}
                losses = [(line, gap) for line, gap in losses if line.name not in said]
            if losses:
                by = "" if metric == SCORE else f" by {lower(results.measures[metric].label)}"
                yield Finding(
                    code="worse_than_rival",
                    severity="warning",
                    slice=_slice(losses),
                    message=f"The model does worse than “{rival}”{by} on {_figures(losses)}.",
                    advice="Find the cause of each loss, or accept it knowingly. An overall score can hide it.",
                    evidence="benchmarks",
                    records=_cited(losses),
                    brief=f"It does worse than “{rival}”{by} on {_figures(losses)}." if by else "",
                )


def at_chance(results: Results[ScoresCard]) -> Iterator[Finding]:
    """If the overall score is no better, that has a finding which these would only repeat."""
    lines = not_above_chance(lines_of(results)) if is_suite(results) and not shortfall(results) else []
    if short := [(line, gap) for line in lines if (gap := line.against_chance)]:
        rule = lines[0].chance.rule if lines[0].chance else "the baseline"
        yield Finding(
            code="no_better_than_baseline",
            severity="warning",
            slice=_slice(short),
            message=f"The model is not shown to beat {rule} on {_figures(short)}.",
            advice="Check that the answers are read rightly there. If they are, claim no skill on it.",
            evidence="benchmarks",
            records=_cited(short),
            brief=f"It is not shown to beat {rule} on {named([line.name for line in lines])}.",
        )


def _figures(found: list[tuple[Line, Difference]]) -> str:
    phrases = []
    for line, gap in found[:MOST_NAMED]:
        ours, theirs = (quantity(line.results, side, bare=True) for side in sides(line.results, gap))
        phrases.append(f"“{line.name}” ({ours} against {theirs})")
    if more := len(found) - len(phrases):
        phrases.append(f"{in_words(more)} other benchmark{'s' if more > 1 else ''}")
    return listing(phrases)


def _slice(found: list[tuple[Line, Difference]]) -> Slice:
    """The clearest stands for them all."""
    return {BENCHMARK: found[0][0].name}


def _cited(found: list[tuple[Line, Difference]]) -> list[Citation]:
    return cite(*(gap.model_copy(update={"slice": {BENCHMARK: line.name}}) for line, gap in found))
