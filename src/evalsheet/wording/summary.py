"""Page one's words: the verdict, which rows, which measure, and compared with what."""

from collections.abc import Iterator

from evalsheet.results import Breakdown, Results, Summary
from evalsheet.wording.baseline import at_its_threshold, majority_rule, shortfall, standing
from evalsheet.wording.dependence import dependence_phrase
from evalsheet.wording.gates import gates_outcome
from evalsheet.wording.numbers import number
from evalsheet.wording.phrases import capital, in_words, listing, lower, quantity, threshold_phrase
from evalsheet.wording.rivals import standings

_IN_BRIEF = {
    "group_shortcut": "But most of its score comes from which group a case is in.",
    "shift_drop": "It does worse on other data.",
    "position_bias": "The judge is swayed by which answer comes first.",
}


def summarise(
    results: Results, opening: str, rows_detail: str, breakdown: Breakdown | None, caveat: str = ""
) -> Summary:
    """All but the results are the task's own: what the model does, what the rows hold, and how they turn out."""
    standing_against = [*_against_baseline(results), *_against_rivals(results)]
    return Summary(
        verdict=" ".join([opening, *standing_against, *_attention(results), gates_outcome(results.gates)]).strip(),
        rows=" ".join(_rows(results, rows_detail)),
        measure=" ".join(_measure(results)),
        baseline=" ".join(_baseline(results)),
        caveat=caveat,
        breakdown=breakdown,
    )


def _against_baseline(results: Results) -> Iterator[str]:
    headline, short = results.setup.headline, shortfall(results)
    overall, difference = standing(results, headline), results.difference(headline)
    if short and short != headline:
        where = f"It {overall}, but {threshold_phrase(results)}" if overall else at_its_threshold(results)
        yield f"{where} it {standing(results, short)}."
    elif not difference:
        yield "No baseline is declared to judge that against."
    elif not overall or (difference.low is None and not short):
        yield "These rows cannot show whether it beats the baseline."
    elif difference.verdict == "cannot tell":
        yield f"It {overall}: these data cannot tell the two apart."
    else:
        yield f"It {overall}."


def _against_rivals(results: Results) -> Iterator[str]:
    if phrases := list(standings(results)):
        labels = {lower(results.measures[key].label) for key in results.setup.rivals.values()}
        is_headline = set(results.setup.rivals.values()) == {results.setup.headline}
        opening = f"On {labels.pop()}, it" if len(labels) == 1 and not is_headline else "It"
        in_groups = any(f.code == "worse_than_rival" and f.slice for f in results.findings)
        yield f"{opening} {listing(phrases)}{', but falls behind in some groups' * in_groups}."


def _attention(results: Results) -> Iterator[str]:
    findings = [finding for finding in results.findings if finding.severity != "note"]
    doubts = [finding for finding in findings if finding.severity == "critical" and finding.evidence == "protocol"]
    if doubts:
        yield "But the test was not a fair one, so these figures are likely to be too good."
    yield from (sentence for code, sentence in _IN_BRIEF.items() if any(f.code == code for f in findings))
    if columns := list({column: 0 for gap in results.gaps if gap.worse for column in gap.slice}):
        yield f"Its results are uneven by {listing(columns) if len(columns) < 5 else 'group'}."
    said = (*_IN_BRIEF, "subgroup_gap", "no_better_than_baseline", "worse_than_rival")
    if count := sum(finding.code not in said and finding not in doubts for finding in findings):
        other = "other " if count < len(findings) else ""
        yield f"{capital(in_words(count))} {other}{'thing needs' if count == 1 else 'things need'} attention."


def _rows(results: Results, detail: str) -> Iterator[str]:
    setup, data = results.setup, results.card["data"]["evaluation"]
    source = (f" from {data['name']}" if data["name"] else "") + (f", {data['period']}" if data["period"] else "")
    repeats = any(dependent.source in ("ids", "runs") for dependent in setup.dependence)
    cases = "rows" if repeats or (setup.dependence and setup.cases == "cases") else setup.cases
    kind = "test " * bool(results.card["split"])
    yield f"{setup.n:,} {kind * (not cases.startswith('test'))}{cases if setup.n > 1 else 'row'}{source}.".replace(
        "..", "."
    )
    if detail:
        yield detail
    if setup.effective_n:
        yield f"They are weighted, and carry the information of about {number(setup.effective_n, 1)} equal rows."
    if setup.dependence and "by_series" not in results.series:
        yield f"They {listing(dict.fromkeys(map(dependence_phrase, setup.dependence)))}."
    if shift := results.card["shift"]:
        yield f"This is the reference set, “{shift['reference']}”."
    yield _held_out(results)


def _held_out(results: Results) -> str:
    held_out, later = results.check("held_out"), results.check("later")
    if not held_out or held_out.status == "unknown":
        return "No split column is declared, so this report cannot confirm that the rows were kept out of training."
    if held_out.holds is False:
        return "Some test rows were also used to build the model."
    if later and later.holds is False:
        return "The model was trained on later rows."
    if results.card.get("history"):
        return (
            "They come after the training history." if results.card["time"] else "The training history is given apart."
        )
    if not results.card["split"]:
        return "The rows are pooled over the folds of a cross-validation."
    timing = (
        "None is earlier than the training rows. "
        if later and later.status == "checked" and results.setup.parts
        else ""
    )
    checked = "None shares an id with the rows used to build the model."
    return timing + (
        checked if held_out.status == "checked" else "The file says that the test rows were kept out of training."
    )


def _measure(results: Results) -> Iterator[str]:
    measure, estimate = results.measures[results.setup.headline], results.estimate(results.setup.headline)
    assert estimate
    if estimate.value is None:
        yield f"{measure.label}, which is undefined here because {estimate.reason}."
    else:
        yield f"{measure.label}: {quantity(results, estimate)}."
    yield measure.meaning
    if why := (results.card["headline"] or {}).get("why"):
        yield why


def _baseline(results: Results) -> Iterator[str]:
    headline = results.setup.headline
    measure, baseline = results.measures[headline], results.estimate(headline, model="baseline")
    if not baseline or not baseline.rule:
        yield "The card gives no baseline, such as the score of guessing."
        yield (
            "Only the rival models put the score in context." if results.setup.rivals else "Alone, a score says little."
        )
        return
    score = f", for which {lower(measure.label)} is {quantity(results, baseline, bare=True)}"
    is_the_rule = lower(measure.label) in baseline.rule
    yield f"{capital(baseline.rule)}{'' if baseline.value is None or is_the_rule else score}."
    yield from majority_rule(results)
    if results.card["baseline"]["column"] is None and not results.setup.trained_baseline:
        yield "No training baseline is declared, so these simple rules stand in for one."
