"""Page one's words: the verdict, which rows, which measure, and compared with what."""

from collections.abc import Iterator

from evalsheet.results import Results, Summary
from evalsheet.wording.baseline import at_its_threshold, majority_rule, shortfall, standing
from evalsheet.wording.dependence import dependence_phrase
from evalsheet.wording.numbers import number
from evalsheet.wording.phrases import capital, in_words, listing, lower, quantity, threshold_phrase
from evalsheet.wording.rivals import standings


def summarise(results: Results, opening: str, rows_detail: str = "") -> Summary:
    """`opening` and `rows_detail` are the task's own: what the model does, and what the rows hold."""
    return Summary(
        verdict=" ".join([opening, *_against_baseline(results), *_against_rivals(results), *_attention(results)]),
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


def _against_rivals(results: Results) -> Iterator[str]:
    if phrases := list(standings(results)):
        also = "also " * (phrases[0].startswith("clearly") and not shortfall(results))
        yield f"It {also}{listing(phrases)}."


def _attention(results: Results) -> Iterator[str]:
    codes = [finding.code for finding in results.findings if finding.severity != "note"]
    if doubts := [f for f in results.findings if f.severity == "critical" and f.evidence == "protocol"]:
        yield "But the test was not a fair one, so these figures are likely to be too good."
    said = len(doubts) + sum(f.code == "worse_than_rival" and not f.slice for f in results.findings)
    gaps = codes.count("subgroup_gap")
    if columns := list({column: 0 for gap in results.gaps if gap.worse for column in gap.slice}):
        yield f"Its mistakes fall unevenly by {listing(columns) if len(columns) < 5 else 'group'}."
    # The verdict has already said so if the baseline or a rival is not beaten.
    if count := len(codes) - gaps - said - codes.count("no_better_than_baseline"):
        other = "other " if count < len(codes) else ""
        yield f"{capital(in_words(count))} {other}{'thing needs' if count == 1 else 'things need'} attention."


def _rows(results: Results, detail: str) -> Iterator[str]:
    setup, data = results.setup, results.card["data"]["evaluation"]
    source = (f" from {data['name']}" if data["name"] else "") + (f", {data['period']}" if data["period"] else "")
    cases = "rows" if setup.dependence and setup.cases == "cases" else setup.cases
    kind = "test " * bool(results.card["split"])
    yield f"{setup.n:,} {kind}{cases if setup.n > 1 else 'row'}{source}.".replace("..", ".")
    if detail:
        yield detail
    if setup.effective_n:
        yield f"They are weighted, and carry the information of about {number(setup.effective_n, 1)} equal rows."
    if setup.dependence:
        yield f"The ranges allow for {listing(dict.fromkeys(map(dependence_phrase, setup.dependence)))}."
    yield _held_out(results)


def _held_out(results: Results) -> str:
    held_out, later = results.check("held_out"), results.check("later")
    if not held_out or held_out.status == "unknown":
        return "No split column is declared, so this report cannot confirm that they were kept out of training."
    if held_out.holds is False:
        return "Some were also used to build the model."
    if later and later.holds is False:
        return "The model was trained on later rows."
    if not results.card["split"]:
        return "They are pooled over the folds of a cross-validation."
    timing = "All came after the training rows. " if later and later.status == "checked" and results.setup.parts else ""
    checked = "None shares an id with the rows used to build the model."
    return timing + (checked if held_out.status == "checked" else "The file says that they were kept out of training.")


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
    if results.card["baseline"]["column"] is None and not results.setup.trained_baseline:
        yield "No training baseline is declared, so simple rules from these rows stand in for one."
