"""Every measure beside its baseline."""

from collections import defaultdict
from itertools import groupby
from string import ascii_lowercase

from evalsheet.report.blocks import Cell, Row, Section, Table, lead
from evalsheet.report.cells import BEFORE_ROUNDING, KEPT, cell, intervals_note, mark_notes, measure_cell, verdict_cell
from evalsheet.report.sections.additions import Additions
from evalsheet.results import Measured, Results
from evalsheet.wording.baseline import standing
from evalsheet.wording.phrases import listing, lower, rests_on_default, stated, threshold_phrase


def measures(results: Results, additions: Additions) -> Section:
    every_key = [key for key in results.measures if key in results.setup.metrics]
    keys = [key for key in every_key if results.settings.report.full or not _only_repeats_a_rate(results, key)]
    by_subject = defaultdict(list)
    for key in keys:
        by_subject[additions.subjects.get(key, "Model")].append(key)
    left_out = f"The counts behind the rates are {KEPT}." if keys != every_key else ""
    tables = [_table(results, additions, subject, members, left_out) for subject, members in by_subject.items()]
    return Section("measures", "All measures", [lead(*_conclusion(results, additions)), *tables])


def _table(results: Results, additions: Additions, subject: str, keys: list[str], left_out: str) -> Table:
    """The measures of one `subject`: the model, or something else, such as its judge."""
    has_baseline = any(map(results.difference, keys))
    rules: dict[str | None, str] = {}
    rows: list[Row] = []
    records: list[Measured | None] = []
    for family, grouped in groupby(keys, lambda key: results.measures[key].family):
        members = list(grouped)
        at_a_threshold = additions.names_threshold(results) and any(_is_rate_at_threshold(results, k) for k in members)
        title = f"{family}, {threshold_phrase(results)}" if at_a_threshold else family
        rows.append(Row([Cell(title)], "family"))
        for key in members:
            model, difference = results.estimate(key), results.difference(key)
            name = measure_cell(results, key, additions.measure_detail(results, key, {}))
            baseline = results.estimate(key, model="baseline")
            beside = cell(results, baseline, bare=True)
            letter = rules.setdefault(baseline.rule, ascii_lowercase[len(rules)]) if baseline else ""
            cells = [name, cell(results, model)]
            if has_baseline:
                cells += [Cell(beside.text, letter, beside.style), cell(results, difference), verdict_cell(difference)]
            rows.append(Row(cells, "marked" if key == results.setup.headline else ""))
            records += [model, difference if model and model.value is not None else None]

    head, who = [Cell("Measure"), Cell(subject)], subject.lower()
    title = "All measures" if subject == "Model" else f"Measures of the {who}"
    notes = [intervals_note(results)]
    if results.setup.headline in keys:
        notes.append("The shaded row is the headline measure.")
    if has_baseline:
        title += ", beside the baseline"
        head += [Cell("Baseline"), Cell(f"{subject} minus baseline"), Cell(f"{subject} is", style="word")]
        notes += [
            f"The {who} is better or worse only where the interval of the difference excludes zero.",
            BEFORE_ROUNDING,
            "Baselines: " + "; ".join(f"({letter}) {rule}" for rule, letter in rules.items()) + ".",
        ]
    return Table(title, head, rows, [*notes, left_out, *mark_notes(results, records)], "inline")


def _only_repeats_a_rate(results: Results, key: str) -> bool:
    measure = results.measures[key]
    return measure.needs_threshold and measure.unit == "count" and key != results.setup.headline


def _is_rate_at_threshold(results: Results, key: str) -> bool:
    return results.measures[key].needs_threshold and results.measures[key].unit != "count"


def _conclusion(results: Results, additions: Additions) -> list[str]:
    headline = results.setup.headline
    sentences = [stated(results, headline)]
    if how := standing(results, headline):
        sentences.append(f"On that measure the {additions.subjects.get(headline, 'model').lower()} {how}.")
    judged = [
        d for key, m in results.measures.items() if (d := results.difference(key)) and d.method and m.unit != "count"
    ]
    # A constant is calibrated by construction, so no model could beat it there.
    passed_over = headline, "ece", *additions.subjects
    for verdict, opening in (
        ("worse", "The model is worse than the baseline on"),
        ("cannot tell", "It is not shown to beat the baseline on"),
    ):
        labels = [
            lower(results.measures[d.metric].label)
            for d in judged
            if d.verdict == verdict and d.metric not in passed_over and not rests_on_default(results, d.metric)
        ]
        if labels:
            sentences.append(f"{opening} {listing(labels) if len(labels) < 6 else f'{len(labels)} other measures'}.")
    return sentences
