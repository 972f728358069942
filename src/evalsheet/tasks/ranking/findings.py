"""What can make a ranking's scores mislead: its order, its gaps, and the gaps in its judgments."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results, cite
from evalsheet.tasks.ranking.card import RankingCard
from evalsheet.tasks.ranking.series import Judged, Queries
from evalsheet.wording.numbers import fixed
from evalsheet.wording.phrases import quantity

MUCH_UNJUDGED, UNEVENLY_JUDGED = 0.1, 0.05
LEAST_MOVED_BY_TIES = 0.01


def _models(results: Results[RankingCard]) -> Iterator[tuple[str, str, Queries]]:
    """Each with its name in a sentence."""
    for name in ("model", *results.setup.rivals):
        yield name, "the model" if name == "model" else f"“{name}”", Queries.of(results, name)


def reversed_order(results: Results[RankingCard]) -> Iterator[Finding]:
    for name, subject, queries in _models(results):
        if queries.is_reversed:
            yield Finding(
                code="inverted_score",
                severity="critical" if name == "model" else "warning",
                message=f"The lists of {subject} seem to be upside down. {results.measures['ndcg'].label} is "
                f"{fixed(queries.ties_averaged, 2)}, and would be {fixed(queries.shuffled, 2)} in a random order.",
                advice="The highest score comes first. Negate a distance, and name a column of places under `rank`. "
                "Nothing was flipped.",
                evidence="cutoffs",
                records=cite(queries.stored(name)),
                brief="Its lists seem to be upside down, so no figure here can be trusted." * (name == "model"),
            )


def unanswered_queries(results: Results[RankingCard]) -> Iterator[Finding]:
    for name, subject, queries in _models(results):
        if queries.unanswered:
            yield Finding(
                code="unanswered_queries",
                severity="warning" if queries.unanswered >= 0.01 * results.setup.n else "note",
                message=f"For {queries.unanswered:,.0f} of the {results.setup.n:,} judged {results.setup.cases}, "
                f"{subject} returns nothing. Each of those scores 0.",
                advice="If it was never given them, run it on them all, or take them out of the judgments.",
                evidence="judgments",
                records=cite(queries.stored(name)),
            )


def tied_scores(results: Results[RankingCard]) -> Iterator[Finding]:
    for name, subject, queries in _models(results):
        ndcg = results.estimate("ndcg", model=name)
        assert ndcg
        noise = ((ndcg.high or 0) - (ndcg.low or 0)) / 4
        if abs((ndcg.value or 0) - queries.ties_averaged) > max(LEAST_MOVED_BY_TIES, noise):
            yield Finding(
                code="tied_scores",
                severity="warning",
                message=f"The result for {subject} rests on the order of equal scores, which is by the items’ names. "
                f"{results.measures['ndcg'].label} is {quantity(results, ndcg, bare=True)}, and would be "
                f"{fixed(queries.ties_averaged, 3)} with the ties broken at random.",
                advice="Save the scores with more digits, or give the order that users would see under `rank`.",
                evidence="judgments",
                records=cite(ndcg, queries.stored(name)),
                brief=f"Many results of {subject} have equal scores, so its figures rest partly on how they are named.",
            )


def unjudged_results(results: Results[RankingCard]) -> Iterator[Finding]:
    """Where only the relevant items are listed, every other result is unjudged by design."""
    if Judged.of(results).only_relevant or not (ours := results.estimate("unjudged")) or ours.value is None:
        return
    top, advice = f"top {results.settings.main_k} results", "Judge the top results of every model, and report again."
    if ours.value >= MUCH_UNJUDGED:
        yield Finding(
            code="unjudged_results",
            severity="warning",
            message=f"Of the model’s {top}, {quantity(results, ours, bare=True)} were never judged. They count as not "
            "relevant, so it may be better than it scores.",
            advice=advice,
            evidence="judgments",
            records=cite(ours),
            brief="Many of its top results were never judged, so it may be better than it scores.",
        )
    for name in results.setup.rivals:
        gap, theirs = results.difference("unjudged", against=name), results.estimate("unjudged", model=name)
        if gap and theirs and abs(gap.value or 0) >= UNEVENLY_JUDGED and (gap.low or 0) * (gap.high or 0) > 0:
            favoured = f"“{name}”" if (gap.value or 0) > 0 else "the model"
            yield Finding(
                code="unjudged_results",
                severity="warning",
                message=f"The judgments favour {favoured}: {quantity(results, ours, bare=True)} of the model’s {top} "
                f"were never judged, against {quantity(results, theirs, bare=True)} for “{name}”.",
                advice=advice,
                evidence="judgments",
                records=cite(gap),
                brief=f"The judgments favour {favoured}, so the comparison is not a fair one.",
            )


FINDINGS = reversed_order, unanswered_queries, tied_scores, unjudged_results
