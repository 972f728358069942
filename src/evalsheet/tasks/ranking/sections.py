"""The sections on the depth of the lists and on their judgments, and what is added to the shared ones."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Figure, Figures, Section, Table, Text, lead
from evalsheet.report.cells import Head, table_of
from evalsheet.report.sections import Sections
from evalsheet.report.sections.additions import Additions
from evalsheet.results import Agreement, Results
from evalsheet.tasks.ranking import charts
from evalsheet.tasks.ranking.card import RankingCard
from evalsheet.tasks.ranking.series import Cutoffs, Duels, Judged, Queries
from evalsheet.tasks.ranking.summary import thinly_judged
from evalsheet.wording.numbers import count, fixed, setting
from evalsheet.wording.phrases import lower, quantity

MOST_MODELS = 10
_CAPTIONS = {
    "ndcg": "1 is the best possible list of that length. The band is the model’s likely range.",
    "recall": "It can only rise with k. Where it levels off, a longer list finds little more.",
    "precision": "It falls with k where the best results come first, or where few items are relevant.",
    "hit_rate": "How often someone who reads the top k results meets a relevant one.",
}


def cutoffs(results: Results[RankingCard]) -> Section:
    ks, k = Cutoffs.of(results).k, results.settings.main_k
    near, far = (results.estimate("recall", at={"k": each}) for each in (k, ks[-1]))
    assert near
    assert far
    conclusion = f"The top {k:,} results hold {quantity(results, near)} of the relevant items"
    conclusion += f", and the top {ks[-1]:,.0f} hold {quantity(results, far)}." if ks[-1] > k else "."
    longest = Queries.of(results).longest
    depth = f"No list has more than {count(longest, 'result')}." if longest < ks[-1] else ""
    head: Head = ["k", *(charts.bare_label(results, key) for key in _CAPTIONS)]
    rows = ([setting(k), *(results.estimate(key, at={"k": k}) for key in _CAPTIONS)] for k in ks)
    figures = [charts.against_k(results, key, caption) for key, caption in _CAPTIONS.items()]
    blocks: list[Block] = [
        lead(conclusion, depth, thinly_judged(results, ks[-1])),
        Figures(figures),
        table_of(results, "At each cutoff", head, rows, style="inline"),
    ]
    return Section("cutoffs", "How far down the list", blocks)


def judgments(results: Results[RankingCard]) -> Section:
    unjudged, k = results.estimate("unjudged"), results.settings.main_k
    assert unjudged
    conclusion = f"Every one of the model’s top {k:,} results was judged."
    if unjudged.value != 0:
        conclusion = f"Of the model’s top {k:,} results, {quantity(results, unjudged) or 'all'} were never judged."
    meaning = (
        "A result with no judgment counts as not relevant. That favours any model whose results were used to choose "
        "what to judge, and holds back one that finds good items which nobody has seen."
    )
    if Judged.of(results).only_relevant:
        meaning = (
            "The judgments list only relevant items, so every other result is unjudged and counts as not relevant. "
            "Some of those may be good. Such scores serve to compare models, and understate each one."
        )
    deeper = thinly_judged(results, Cutoffs.of(results).k[-1])
    blocks: list[Block] = [lead(conclusion, deeper), Text(meaning), _coverage(results)]
    return Section("judgments", "What the judgments cover", blocks)


def _coverage(results: Results[RankingCard]) -> Table:
    card, ndcg = results.settings, results.measures["ndcg"].label
    ks = sorted({card.main_k, int(Cutoffs.of(results).k[-1])})
    head: Head = ["Model", *(f"Unjudged, top {k:,}" for k in ks), "No results", f"{ndcg}, ties at random"]
    rows = []
    for name in ["model", *results.setup.rivals][:MOST_MODELS]:
        queries, shares = Queries.of(results, name), (results.estimate("unjudged", model=name, at={"k": k}) for k in ks)
        label = "The model" if name == "model" else name
        rows.append([label, *shares, f"{queries.unanswered:,.0f}", fixed(queries.ties_averaged, 3)])
    note = f"“No results” counts the {results.setup.cases} that were judged and not answered, which score 0."
    return table_of(results, "Gaps and ties, by model", head, rows, note, style="compact")


def _record(results: Results[RankingCard], rival: str) -> str:
    duels = Duels.of(results, rival)
    wins, ties, losses = duels.record
    label = lower(results.measures[duels.labels[0]].label)
    counts = f"{wins:,} {results.setup.cases}, loses on {losses:,} and ties on {ties:,}"
    return f"By {label}, the model beats “{rival}” on {counts}."


def _rival_notes(results: Results[RankingCard], rivals: list[str]) -> Iterator[str]:
    yield from (_record(results, name) for name in rivals)
    k = results.settings.main_k
    if Agreement.find(results, rivals[0]):
        yield f"In the table of rows fixed and broken, a list is right if it has a relevant result in its top {k:,}."


def _rival_charts(results: Results[RankingCard], rivals: list[str]) -> list[Figure]:
    return [charts.wins_and_losses(results, name, _record(results, name)) for name in rivals]


def _outcome(results: Results[RankingCard]) -> Iterator[tuple[str, str]]:
    least = results.settings.relevant_from
    ties = "are ordered by the item’s name, last first" if results.settings.names_items else "count in every order"
    yield "Relevant", f"An item with a grade {'above 0' if least is None else f'of {setting(least)} or more'}."
    yield (
        "Queries",
        "A row is a query. As with trec_eval’s -c, each one that has a judgment counts, and scores 0 if it has no "
        f"results. Equal scores {ties}. The gain in nDCG is the grade itself.",
    )


def _methods(results: Results[RankingCard]) -> Iterator[tuple[str, str]]:
    yield (
        "Baseline",
        "A random order is scored exactly, as the mean over all orders. An item’s popularity is the number of "
        "queries that it is relevant to, and the interval also spans a count that leaves out the query at hand.",
    )


SECTIONS: Sections = {"cutoffs": cutoffs, "judgments": judgments}
ADDITIONS = Additions(
    outcome=_outcome,
    methods=_methods,
    rival_notes=_rival_notes,
    rival_charts=_rival_charts,
)
