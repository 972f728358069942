"""Page one's words: the verdict, which rows, which measure, and compared with what."""

from collections.abc import Iterator

from evalsheet.results import Results, Summary
from evalsheet.wording.baseline import at_its_threshold, majority_rule, shortfall, standing
from evalsheet.wording.numbers import number
from evalsheet.wording.phrases import capital, in_words, listing, lower, quantity, threshold_phrase


def summarise(results: Results, opening: str, rows_detail: str = "") -> Summary:
    """`opening` and `rows_detail` are the task's own: what the model does, and what the rows hold."""
    return Summary(
        verdict=" ".join([opening, *_against_baseline(results), *_attention(results)]),
        rows=" ".join(_rows(results, rows_detail)),
        measure=" ".join(_measure(results)),
        baseline=" ".join(_baseline(results)),
    )


def _against_baseline(results: Results) -> Iterator[str]:
    headline, short = results.setup.headline, shortfall(results)
    overall, difference = standing(results, headline), results.difference(headline)
    if short and short != headline:
        where = f"It {overall}, but {threshold_phrase(results)}" if overall else at_its_threshold(results)
        yield f"{where} it {standing(results, short)}."
    elif not overall or not difference:
        yield "These rows cannot show whether it beats the baseline."
    elif difference.verdict == "cannot tell":
        yield f"It {overall}: these data cannot tell the two apart."
    else:
        yield f"It {overall}."


def _attention(results: Results) -> Iterator[str]:
    codes = [finding.code for finding in results.findings if finding.severity != "note"]
    gaps = codes.count("subgroup_gap")
    if columns := list({column: 0 for gap in results.gaps if gap.worse for column in gap.slice}):
        yield f"Its mistakes fall unevenly by {listing(columns) if len(columns) < 5 else 'group'}."
    # The verdict has already said so if the baseline is not beaten.
    if count := len(codes) - gaps - codes.count("no_better_than_baseline"):
        other = "other " if count < len(codes) else ""
        yield f"{capital(in_words(count))} {other}{'thing needs' if count == 1 else 'things need'} attention."


def _rows(results: Results, detail: str) -> Iterator[str]:
    setup, data = results.setup, results.card["data"]["evaluation"]
    source = (f" from {data['name']}" if data["name"] else "") + (f", {data['period']}" if data["period"] else "")
    yield f"{setup.n:,} {setup.cases if setup.n > 1 else 'row'}{source}.".replace("..", ".")
    if detail:
        yield detail
    if setup.effective_n:
        yield f"They are weighted, and carry the information of about {number(setup.effective_n, 1)} equal rows."
    yield "No split column is declared, so this report cannot confirm that they were kept out of training."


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
    assert baseline
    assert baseline.rule
    score = f", for which {lower(measure.label)} is {quantity(results, baseline, bare=True)}"
    yield f"{capital(baseline.rule)}{'' if baseline.value is None else score}."
    yield from majority_rule(results)
    declared = results.card["baseline"]
    if declared["column"] is None and declared["value"] is None:
        yield "No training baseline is declared, so simple rules from these rows stand in for one."
