"""What a flag means at other base rates."""

from matplotlib.ticker import NullLocator

from evalsheet.report.blocks import Block, Cell, Figure, Figures, Row, Section, Table, Text, lead
from evalsheet.report.cells import KEPT, cell, intervals_note, mark_notes, measure_cell
from evalsheet.report.figures.canvas import (
    ACCENT,
    BASELINE,
    MODEL,
    OPERATING,
    TINT,
    chart,
    compact,
    ends,
    finish,
    ticks,
)
from evalsheet.results import Results
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.binary.series import PrevalenceCurve
from evalsheet.wording.numbers import count, number, setting
from evalsheet.wording.phrases import frequency_base, quantity


def base_rates(results: Results[BinaryCard]) -> Section | None:
    if not PrevalenceCurve.find(results):
        return None
    rates, keys = sorted(set(results.settings.prevalence)), ("precision", "npv", "flag_rate")
    estimates = [[results.estimate(key, at={"prevalence": rate}) for key in keys] for rate in rates]
    rows = [
        Row([Cell(setting(100 * rate) + "%"), *(cell(results, estimate) for estimate in row)])
        for rate, row in zip(rates, estimates, strict=True)
    ]
    notes = [
        f"{intervals_note(results)} These assume that recall and the false alarm rate stay as they are in these rows.",
        *mark_notes(results, (estimate for row in estimates for estimate in row)),
    ]
    if not results.settings.report.full:
        notes.append(f"Precision at every base rate is {KEPT}.")
    head = [Cell("Base rate"), *(measure_cell(results, key) for key in keys)]
    first, *others = (_in_natural_frequencies(results, rate) for rate in rates[:4])
    table = Table("The same decisions at other base rates", head, rows, notes, "inline")
    blocks: list[Block] = [lead(first), table]
    if results.settings.report.full:
        blocks += [*map(Text, others), Figures([precision_by_prevalence(results, first)])]
    return Section("base-rates", "At other base rates", blocks)


def _in_natural_frequencies(results: Results[BinaryCard], rate: float) -> str:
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


def precision_by_prevalence(results: Results[BinaryCard], alt: str) -> Figure:
    curve = PrevalenceCurve.of(results)
    rates = curve.prevalence
    axes = chart("Base rate (log scale)", "Precision", wide=True, height=2.3)
    axes.fill_between(rates, curve.low, curve.high, color=TINT, linewidth=0)
    axes.plot(rates, curve.precision, label="Model, with its likely range", **MODEL)
    axes.plot(rates, rates, label="Flagging at random", **BASELINE)
    deployed = sorted(set(results.settings.prevalence))
    precisions = [ends(results.estimate("precision", at={"prevalence": rate}))[1] for rate in deployed]
    axes.plot(
        deployed, precisions, "o", color=ACCENT, markerfacecolor="white", label="The card’s base rates", clip_on=False
    )
    if (precision := results.value("precision")) is not None:
        axes.plot(results.value("base_rate") or 0, precision, label="These rows", **OPERATING)
    axes.set(xscale="log", xlim=(rates[0], rates[-1]), ylim=(0, 1))
    axes.set_xticks(_log_ticks(rates[0], rates[-1]))
    axes.xaxis.set_major_formatter(lambda value, _: compact(100 * value) + "%")
    axes.xaxis.set_minor_locator(NullLocator())
    ticks(axes.yaxis, percent=True)
    caption = "The rarer the positive cases, the more of the flags are false alarms, though the model is the same."
    return Figure("Precision against the base rate", finish(axes), caption, alt, wide=True)


def _log_ticks(lowest: float, highest: float) -> list[float]:
    """The more decades the axis spans, the fewer ticks each gets."""
    steps: tuple[float, ...] = (1,)
    if highest / lowest < 20:
        steps = (1, 1.5, 2, 3, 4, 5, 6, 8)
    elif highest / lowest < 3000:
        steps = (1, 2, 5)
    marks = (step * 10.0**power for power in range(-30, 1) for step in steps)
    return [mark for mark in marks if lowest <= mark <= highest]
