"""Page one's words: the verdict, which rows, which measure, and compared with what."""

from collections.abc import Iterator

from evalsheet.results import Breakdown, Results, Summary
from evalsheet.wording.baseline import at_its_threshold, majority_rule, shortfall, standing
from evalsheet.wording.dependence import dependence_phrase
from evalsheet.wording.gates import gates_outcome
from evalsheet.wording.numbers import count, number
from evalsheet.wording.phrases import capital, in_words, listing, lower, quantity, threshold_phrase
from evalsheet.wording.rivals import standings

FEW_ROWS = 30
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
        verdict=" ".join(
            filter(None, [opening, gates_outcome(results.gates), *standing_against, *_attention(results)])
        ),
        rows=" ".join(_rows(results, rows_detail)),
        measure=" ".join(_measure(results)),
        baseline=" ".join(_baseline(results)),
        caveat=caveat or _doubt(results),
        breakdown=breakdown,
    )


def _doubt(results: Results) -> str:
    if results.setup.n < FEW_ROWS:
        return f"With only {count(results.setup.n, 'row')}, every figure here is very rough."
    measure, value = results.measures[results.setup.headline], results.value(results.setup.headline)
    best = {"higher": 1, "lower": 0}.get(measure.better or "")
    if value is not None and value == best:
        return "A perfect score is unusual. Check that the answers did not leak into the model’s inputs."
    return ""


def _against_baseline(results: Results) -> Iterator[str]:
    headline, short = results.setup.headline, shortfall(results)
    overall, difference = standing(results, headline), results.difference(headline)
    if short and short != headline:
        where = f"It {overall}, but {threshold_phrase(results)}" if overall else at_its_threshold(results)
        yield f"{where} it {standing(results, short)}."
    elif not difference:
        if not results.setup.rivals:
            yield "No baseline is declared to judge that against."
    elif not overall or (difference.low is None and not short):
        yield "These rows cannot show whether it beats the baseline."
    elif difference.verdict == "cannot tell" and difference.low != difference.high:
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
        yield f"The results are uneven by {listing(columns) if len(columns) < 5 else 'group'}."
    said = (*_IN_BRIEF, "subgroup_gap", "no_better_than_baseline", "worse_than_rival")
    if left := sum(finding.code not in said and finding not in doubts for finding in findings):
        other = "other " if left < len(findings) else ""
        yield f"{capital(in_words(left))} {other}{'thing needs' if left == 1 else 'things need'} attention."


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
    is_said = "by_series" in results.series or ("item_scores" in results.series and repeats)
    if setup.dependence and not is_said:
        yield f"They {listing(dict.fromkeys(map(dependence_phrase, setup.dependence)))}."
    if shift := results.card["shift"]:
        yield f"This is the reference set, “{shift['reference']}”."
    yield _held_out(results)


def _held_out(results: Results) -> str:
    held_out, later = results.check("held_out"), results.check("later")
    if not held_out or held_out.status == "unknown":
        return "No split is declared, so this report cannot confirm that they were new to the model."
    if held_out.holds is False:
        return "Some test rows were also used to build the model."
    if later and later.holds is False:
        return "The model was trained on later rows."
    if results.card.get("history"):
        return (
            "They come after the training history."
            if results.card["time"]
            else "The training history is in a file of its own."
        )
    if not results.card["split"]:
        return "They were tested in rounds, each on cases held back from training (cross-validation)."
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
        yield "No training baseline is declared."
