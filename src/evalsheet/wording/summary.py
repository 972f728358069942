"""Page one's words: the verdict, which rows, which measure, and compared with what."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from evalsheet.results import Breakdown, Results, Summary
from evalsheet.wording.baseline import at_its_threshold, is_the_main_measure, majority_rule, shortfall, standing
from evalsheet.wording.counterparts import opposite
from evalsheet.wording.dependence import dependence_phrase, doubt_about_every_range
from evalsheet.wording.gates import gates_outcome
from evalsheet.wording.groups import flagged_unevenly, how_often_flagged
from evalsheet.wording.numbers import count, number
from evalsheet.wording.phrases import capital, in_words, listing, lower, quantity, rests_on_default, threshold_phrase
from evalsheet.wording.rivals import MOST_NAMED, decisive, standings

FEW_ROWS = 30
_IN_BRIEF = {
    "inverted_score": "Its predictions point the wrong way, so check the card before reading on.",
    "too_good": "But the score is so near perfect that the answers may have leaked.",
    "group_shortcut": "But most of its score comes from which group a case is in.",
    "shift_drop": "It does worse on other data.",
    "position_bias": "The judge is swayed by which answer comes first.",
}
_IN_ONE_ORDER = "The judge saw the answers in one order only, and may favour that position."


def summarise(
    results: Results, opening: str, rows_detail: str, breakdown: Breakdown | None, caveat: str = ""
) -> Summary:
    """All but the results are the task's own: what the model does, what the rows hold, and how they turn out."""
    sentences = [opening, gates_outcome(results.gates), *_against_baseline(results), *_against_rivals(results)]
    sentences += _disagreements(results)
    if results.setup.one_origin:
        sentences.append("That holds for this one period, and another could turn out differently.")
    return Summary(
        verdict=" ".join(filter(None, [*sentences, *_attention(results)])),
        rows=" ".join(_rows(results, rows_detail)),
        measure=" ".join(_measure(results)),
        baseline=" ".join(_baseline(results)),
        caveat=" ".join(filter(None, [*_doubts(results), caveat])),
        breakdown=breakdown,
    )


def _doubts(results: Results) -> Iterator[str]:
    setup = results.setup
    if setup.n < FEW_ROWS:
        yield f"With only {count(setup.n, 'row')}, every figure here is very rough."
        return
    yield doubt_about_every_range(setup)
    clusters = min((d for d in setup.dependence if d.kind == "cluster"), key=lambda d: d.units, default=None)
    passed = [results.measures[gate.metric] for gate in results.gates if gate.status == "pass"]
    # On independent rows, a rate's own interval allows for rare faults. A mean of misses can have no such allowance.
    is_open_ended = any(measure.family == "Errors" or measure.unit in ("target", "number") for measure in passed)
    if is_open_ended or (passed and clusters) or any(finding.code == "large_misses" for finding in results.findings):
        units = clusters.units if clusters else setup.effective_n or setup.n
        what = (
            "rows"
            if not clusters
            else f"values of “{clusters.column}”"
            if clusters.source in ("card", "people")
            else "cases"
        )
        # The rule of three: a sample lacks something this rare one time in twenty.
        if (rarity := units // 3) > 1:
            yield f"A fault rarer than 1 in {number(rarity, 2, whole=False)} {what} could have been missed altogether."


def _against_baseline(results: Results) -> Iterator[str]:
    headline, short = results.setup.headline, shortfall(results)
    if rests_on_default(results, headline):
        headline = next((key for key in results.setup.judged_on if is_the_main_measure(results, key)), headline)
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
        keys = set(results.setup.rivals.values())
        opening = "It"
        if len(keys) == 1 and keys != {results.setup.headline}:
            opening = f"On {lower(results.measures[min(keys)].label)}, it"
        if any(rests_on_default(results, key) for key in keys):
            phrases[-1] += f" {threshold_phrase(results)}"
        in_groups = any(f.code == "worse_than_rival" and f.slice for f in results.findings)
        yield f"{opening} {listing(phrases)}{', but falls behind in some groups' if in_groups else ''}."


def _disagreements(results: Results) -> Iterator[str]:
    """One sentence for each measure that turns a verdict round."""
    verdicts = [results.difference(results.setup.headline)]
    verdicts += [decisive(results, key, name) for name, key in results.setup.rivals.items()]
    turned = sorted(filter(None, (opposite(results, each) for each in verdicts)), key=lambda each: each.metric)
    for key, differences in groupby(turned, lambda each: each.metric):
        others = defaultdict(list)
        for each in list(differences)[:MOST_NAMED]:
            others[each.verdict].append("the baseline" if each.against == "baseline" else f"“{each.against}”")
        phrases = (f"{'beats' if v == 'better' else 'does worse than'} {listing(names)}" for v, names in others.items())
        yield f"But the measures disagree: by {lower(results.measures[key].label)}, it {listing(phrases)}."


def _attention(results: Results) -> Iterator[str]:
    findings = [finding for finding in results.findings if finding.severity != "note"]
    doubts = [finding for finding in findings if finding.severity == "critical" and finding.evidence == "protocol"]
    if doubts:
        yield "But the test was not a fair one, so these figures are likely to be too good."
    in_brief = dict(_IN_BRIEF)
    if "first_position_rate" not in results.measures:
        in_brief["position_bias"] = _IN_ONE_ORDER
    if "model" not in results.setup.inverted:
        del in_brief["inverted_score"]
    yield from (sentence for code, sentence in in_brief.items() if any(f.code == code for f in findings))
    if columns := list({column: 0 for f in findings if f.code == "subgroup_gap" for column in f.slice}):
        yield f"The results are uneven by {listing(columns) if len(columns) < 5 else 'group'}."
    for gap in flagged_unevenly(results)[:1]:
        subject = f"{at_its_threshold(results)}, it" if results.setup.default_threshold else "It"
        yield f"{subject} {how_often_flagged(results, gap)}."
    said = (*in_brief, "subgroup_gap", "no_better_than_baseline", "worse_than_rival")
    if left := sum(finding.code not in said and finding not in doubts for finding in findings):
        other = "other " if left < len(findings) else ""
        yield f"{capital(in_words(left))} {other}{'thing needs' if left == 1 else 'things need'} attention."


def _rows(results: Results, detail: str) -> Iterator[str]:
    setup, data = results.setup, results.card["data"]["evaluation"]
    source = (f" from {data['name']}" if data["name"] else "") + (f", {data['period']}" if data["period"] else "")
    repeats = any(dependent.source in ("ids", "runs", "copies") for dependent in setup.dependence)
    cases = "rows" if repeats or (setup.dependence and setup.cases == "cases") else setup.cases
    kind = "test " * bool(results.card["split"])
    yield f"{setup.n:,} {kind * (not cases.startswith('test'))}{cases if setup.n > 1 else 'row'}{source}.".replace(
        "..", "."
    )
    if detail:
        yield detail
    if where := results.card["where"]:
        rules = (f"“{name}” is {' or '.join(f'“{value}”' for value in values)}" for name, values in where.items())
        yield f"Only rows where {listing(rules)} are used."
    if setup.ignored:
        yield f"Another {count(setup.ignored, 'row')} had a truth that the card says to ignore."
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
    elif rests_on_default(results, measure.key):
        yield f"{measure.label}, {threshold_phrase(results)}: {quantity(results, estimate)}."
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
