"""Every measure beside its baseline."""

from itertools import groupby
from string import ascii_lowercase

from evalsheet.report.blocks import Cell, Row, Section, Table, lead
from evalsheet.report.cells import cell, intervals_note, mark_notes, measure_cell, verdict_cell
from evalsheet.report.sections.additions import Additions
from evalsheet.results import Measured, Results
from evalsheet.wording.baseline import standing
from evalsheet.wording.phrases import listing, lower, rests_on_default, stated, threshold_phrase


def measures(results: Results, additions: Additions) -> Section:
    keys = [key for key in results.measures if key in results.setup.metrics]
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

    head = [Cell("Measure"), Cell("Model")]
    notes = [f"{intervals_note(results)} The shaded row is the headline measure."]
    if has_baseline:
        head += [Cell("Baseline"), Cell("Model minus baseline"), Cell("Model is", style="word")]
        notes += [
            "The model is better or worse only where the interval of the difference excludes zero. Differences are "
            "taken before rounding.",
            "Baselines: " + "; ".join(f"({letter}) {rule}" for rule, letter in rules.items()) + ".",
        ]
    table = Table(
        "All measures, beside the baseline" if has_baseline else "All measures",
        head,
        rows,
        [*notes, *mark_notes(results, records)],
        "inline",
    )
    return Section("measures", "All measures", [lead(*_conclusion(results)), table])


def _is_rate_at_threshold(results: Results, key: str) -> bool:
    return results.measures[key].needs_threshold and results.measures[key].unit != "count"


def _conclusion(results: Results) -> list[str]:
    headline = results.setup.headline
    sentences = [stated(results, headline)]
    if how := standing(results, headline):
        sentences.append(f"On that measure the model {how}.")
    judged = [
        d for key, m in results.measures.items() if (d := results.difference(key)) and d.method and m.unit != "count"
    ]
    # A constant is calibrated by construction, so no model could beat it there.
    passed_over = headline, "ece"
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
