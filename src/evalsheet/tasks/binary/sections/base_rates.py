"""What a flag means at other base rates."""

from evalsheet.report.blocks import Block, Cell, Figures, Row, Section, Table, Text, lead
from evalsheet.report.cells import cell, intervals_note, mark_notes, measure_cell
from evalsheet.report.figures.probabilities import precision_by_prevalence
from evalsheet.results import Results
from evalsheet.wording.numbers import count, number, setting
from evalsheet.wording.phrases import frequency_base, quantity


def base_rates(results: Results) -> Section | None:
    if "prevalence_curve" not in results.series:
        return None
    rates, keys = sorted(set(results.card["prevalence"])), ("precision", "npv", "flag_rate")
    estimates = [[results.estimate(key, at={"prevalence": rate}) for key in keys] for rate in rates]
    rows = [
        Row([Cell(setting(100 * rate) + "%"), *(cell(results, estimate) for estimate in row)])
        for rate, row in zip(rates, estimates, strict=True)
    ]
    notes = [
        f"{intervals_note(results)} These assume that recall and the false alarm rate stay as they are in these rows.",
        *mark_notes(results, (estimate for row in estimates for estimate in row)),
    ]
    head = [Cell("Base rate"), *(measure_cell(results, key) for key in keys)]
    first, *others = (_in_natural_frequencies(results, rate) for rate in rates[:4])
    blocks: list[Block] = [lead(first), *map(Text, others)]
    blocks += [Table("The same decisions at other base rates", head, rows, notes, "inline")]
    return Section("base-rates", "At other base rates", [*blocks, Figures([precision_by_prevalence(results, first)])])


def _in_natural_frequencies(results: Results, rate: float) -> str:
    precision = results.estimate("precision", at={"prevalence": rate})
    if not precision or precision.value is None:
        return f"At a base rate of {setting(100 * rate)}% the model would still flag nothing."
    # Enough cases that rounding to whole ones does not bend the sum.
    base = max(1000, frequency_base(rate / 10))
    caught = base * rate * (results.value("recall") or 0)
    false_alarms = base * (1 - rate) * (results.value("fpr") or 0)
    return (
        f"Where {setting(100 * rate)}% of {results.setup.cases} are positive, {base:,} would hold "
        f"{number(base * rate)} positive cases. The model would catch about {round(caught):,} and raise about "
        f"{count(round(false_alarms), 'false alarm')}, so {quantity(results, precision, bare=True)} of its flags "
        "would be right."
    )
