"""Page one's words, in the order in which a reader needs them."""

from collections.abc import Iterable, Iterator

from evalsheet.results import Breakdown, Point, Results, Summary
from evalsheet.wording.attention import what_could_be_wrong, who_is_served_worse
from evalsheet.wording.names import readers_words
from evalsheet.wording.phrases import capital, joined, lower, quantity, rests_on_default, stated, threshold_phrase
from evalsheet.wording.rows import doubts_about_the_rows, whether_held_out, which_rows
from evalsheet.wording.status import about_the_checks, headline, reason_for, status_of
from evalsheet.wording.today import against_what_is_used

HOW_OFTEN = "How often it is wrong"
MOST_IN_VERDICT = 3


def summarise(
    results: Results,
    opening: str,
    rows_detail: str,
    breakdown: Breakdown | None,
    *caveats: str,
    then: Iterable[str] = (),
    about_measure: Iterable[str] = (),
    about_baseline: Iterable[str] = (),
    about_rivals: Iterable[str] = (),
    about_groups: Iterable[Point] = (),
    opponent: str = "",
    held_out: str = "",
    dependence_is_said: bool = False,
    rule_has_score: bool = False,
    heavy_tailed: bool = False,
) -> Summary:
    """All but the results are the task's own words, which go among those that every task has.

    `opening` is one sentence on how often the model is wrong, and `then` are any more. Each caveat says what follows
    from it. `opponent` is what the baseline stands for, if that is a real alternative. `held_out` says why the rows
    were new to the model, if no check found otherwise. Two flags leave out what `rows_detail` or the baseline's rule
    says, and `heavy_tailed` adds how rare a fault could have been missed.
    """
    if results.setup.headline in results.settings.measures:
        opening, then = stated(results, results.setup.headline), [opening, *then]
    doubts = [*doubts_about_the_rows(results, heavy_tailed=heavy_tailed), *(Point(text=text) for text in caveats)]
    doubts = [doubt for doubt in doubts if doubt.text]
    rows = which_rows(results, rows_detail, dependence_is_said=dependence_is_said)
    summary = Summary(
        status=status_of(results),
        reason=reason_for(results),
        release=joined(about_the_checks(results)),
        opening=opening,
        detail=joined(then),
        comparison=against_what_is_used(results, about_rivals, opponent),
        served_worse=who_is_served_worse(results, about_groups),
        doubts=what_could_be_wrong(results, doubts),
        rows=joined([*rows, whether_held_out(results, held_out)]),
        measure=joined([*_measure(results), *about_measure]),
        baseline=joined(_baseline(results, about_baseline, rule_has_score=rule_has_score)),
        caveat=joined(doubt.text for doubt in doubts),
        breakdown=breakdown,
    )
    return summary.model_copy(update={"verdict": joined(dict.fromkeys(_verdict(summary)))})


def page_one(results: Results) -> Summary:
    """A report of format version 1 has no status, so one is derived from its records. Its own words are kept."""
    stored = results.summary
    if stored.status:
        return stored
    with readers_words(results.settings.names):
        derived = summarise(results, stored.opening, "", stored.breakdown, stored.caveat)
    return derived.model_copy(update=stored.model_dump(include={"verdict", "rows", "measure", "baseline"}))


def questions(results: Results) -> dict[str, list[Point]]:
    """What page one answers after how often the model is wrong, by its headings."""
    summary, against = page_one(results), "Against what is used today"
    if len(results.setup.rivals) > 1:
        against = "Against the alternatives"
    elif results.previous and not results.setup.rivals:
        against = "Against last time"
    nothing = Point(text="These results hold for cases like those tested. If those in use differ, it could do worse.")
    return {
        against: summary.comparison,
        "Who is served worse": summary.served_worse,
        "What could make this wrong": summary.doubts or [nothing],
    }


def small_print(results: Results) -> dict[str, str]:
    summary = results.summary
    return {"Which rows": summary.rows, "Which measure": summary.measure, "Which baseline": summary.baseline}


def as_lines(results: Results) -> Iterator[str]:
    """The top half of page one, for a terminal."""
    summary = page_one(results)
    yield joined([headline(summary), summary.reason, summary.release])
    yield f"{HOW_OFTEN}: {joined([summary.opening, summary.detail])}"
    for question, points in questions(results).items():
        told = [point.text for point in points if point.severity != "note"][:MOST_IN_VERDICT] or [points[0].text]
        more = f"And {len(points) - len(told):,} more in the report." if len(points) > len(told) else ""
        yield f"{question}: {joined([*told, more])}"


def _verdict(summary: Summary) -> Iterator[str]:
    yield from (headline(summary), summary.reason, summary.release, summary.opening, summary.detail)
    yield from (
        point.text for point in summary.comparison if point is summary.comparison[0] or point.severity == "note"
    )
    of_groups = [point for point in summary.served_worse if point.slice and point.severity != "note"]
    others = [p for p in (*summary.comparison[1:], *summary.doubts) if p.severity in ("critical", "warning")]
    told = summary.reason.partition(": ")[2]
    for points in (of_groups, others):
        yield from (point.text.removeprefix(told).lstrip() for point in points[:MOST_IN_VERDICT])
    if more := len(of_groups[MOST_IN_VERDICT:] + others[MOST_IN_VERDICT:]):
        yield f"The report has {more:,} more warning{'s' * (more > 1)}."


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
    key = results.task_headline
    measure, baseline = results.measures[key], results.estimate(key, model="baseline")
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
