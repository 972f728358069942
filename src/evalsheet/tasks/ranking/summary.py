"""How good the lists are, in plain words."""

from collections.abc import Iterator

from evalsheet.results import Breakdown, Results, Summary
from evalsheet.tasks.ranking.card import RankingCard
from evalsheet.tasks.ranking.findings import MUCH_UNJUDGED
from evalsheet.tasks.ranking.series import Judged, Queries
from evalsheet.wording.breakdown import Style, how_often_wrong, out_of_every
from evalsheet.wording.numbers import number
from evalsheet.wording.phrases import joined, quantity
from evalsheet.wording.summary import summarise


def ranking_summary(results: Results[RankingCard]) -> Summary:
    judged, k = Judged.of(results), results.settings.main_k
    # Where the whole list is within the top k, a hit says nothing of its order.
    place = 1 if judged.all_returned and Queries.of(results).longest <= k else k
    hits = results.estimate("hit_rate", at={"k": place})
    assert hits
    where = "first" if place == 1 else f"in its top {place:,}"
    breakdown = _first_hits(results)
    wrong: tuple[Style, ...] = ("fair", "poor", "bad") if place == 1 else ("poor", "bad")
    missed = how_often_wrong(results, breakdown, results.setup.cases, hits, wrong)
    opening = f"The model puts no relevant result {where} for {missed}."
    then = []
    if 1 < place <= Queries.of(results).longest and judged.relevant >= 2:
        relevant = number(k * (results.value("precision") or 0), 2)
        then.append(f"On average, {relevant} of those {k:,} {'is' if relevant == '1' else 'are'} relevant.")
    return summarise(results, opening, " ".join(_rows(judged)), breakdown, caveat(results), then=then)


def _rows(judged: Judged) -> Iterator[str]:
    relevant = number(judged.relevant, 2)
    yield f"Each counts as one row, and on average has {relevant} relevant {'item' if relevant == '1' else 'items'}."
    if judged.none_relevant:
        yield f"For {judged.none_relevant:,.0f} there is none, so any model scores 0."
    if judged.never_judged:
        yield f"That leaves out {judged.never_judged:,.0f} with no judgments."


def caveat(results: Results[RankingCard]) -> str:
    judged, unjudged = Judged.of(results), results.estimate("unjudged")
    if judged.all_returned and results.settings.relevance and not results.settings.has_lists:
        return (
            "Only the items in the file count, and the model returned every relevant one. So this shows how well it "
            "orders them, and not whether it would find them among others."
        )
    if judged.only_relevant:
        return "Only relevant items are on record. Any other counts as wrong, however good, so these scores may be low."
    card, near = results.settings, ""
    if unjudged and unjudged.value:
        share = quantity(results, unjudged, bare=True)
        near = f"Of the top {card.main_k} results, {share} were never judged, and count as not relevant."
    return joined([near, thinly_judged(results, max(card.listed_ks))])


def thinly_judged(results: Results[RankingCard], k: float) -> str:
    """For a cutoff past the main one. Recall could move either way, as judging also adds to what there is to find."""
    unjudged = results.estimate("unjudged", at={"k": k})
    if k <= results.settings.main_k or not unjudged or (unjudged.value or 0) < MUCH_UNJUDGED:
        return ""
    return (
        f"Of the top {k:,.0f} results, {quantity(results, unjudged, bare=True)} were never judged. They count as not "
        "relevant, so the figures for that many results could change if they were judged."
    )


def _first_hits(results: Results[RankingCard]) -> Breakdown:
    k, queries = results.settings.main_k, Queries.of(results)
    first, top = results.value("hit_rate", at={"k": 1}) or 0, results.value("hit_rate") or 0
    at_once = "get a relevant result first"
    parts: dict[str, tuple[float, Style]] = {at_once: (first, "good")}
    if min(k, queries.longest) > 1:
        parts[f"get one lower in the top {k}"] = top - first, "fair"
    if queries.longest > k:
        parts[f"get none in the top {k}, but one later"] = queries.any_hit - top, "poor"
    parts["get none at all"] = 1 - queries.any_hit, "bad"
    return out_of_every(results.setup.cases, parts, exact=at_once)
