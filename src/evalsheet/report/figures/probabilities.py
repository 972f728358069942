"""What a probability, or a flag, can be trusted to mean."""

from matplotlib.ticker import NullLocator

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import BASELINE, MODEL, OPERATING, chart, column, compact, ends, finish, ticks
from evalsheet.report.theme import ACCENT, TINT
from evalsheet.results import Results
from evalsheet.wording.phrases import stated


def reliability_diagram(results: Results, reading: str) -> Figure:
    bins = results.series["reliability"]
    predicted, observed, low, high = (column(bins, name) for name in ("predicted", "observed", "low", "high"))
    axes = chart("Predicted probability", "Share that were positive")
    top = min(1, 1.1 * max(predicted.max(), high.max()))
    axes.vlines(predicted, low, high, color=ACCENT, linewidth=0.9)
    axes.plot(predicted, observed, "o", color=ACCENT, markersize=3.5, label="Model", clip_on=False)
    axes.plot([0, top], [0, top], label="Perfectly calibrated", **BASELINE)
    axes.set(xlim=(0, top), ylim=(0, top))
    for axis in (axes.xaxis, axes.yaxis):
        ticks(axis, percent=True)
    caption = f"Each dot is a bin, with its likely range. Below the line, the model overstates the risk.\n\n{reading}"
    return Figure("Reliability", finish(axes), caption, f"Observed against predicted rates. {stated(results, 'ece')}")


def precision_by_prevalence(results: Results, alt: str) -> Figure:
    curve = results.series["prevalence_curve"]
    rates = column(curve, "prevalence")
    axes = chart("Base rate (log scale)", "Precision", wide=True, height=2.3)
    axes.fill_between(rates, column(curve, "low"), column(curve, "high"), color=TINT, linewidth=0)
    axes.plot(rates, column(curve, "precision"), label="Model, with its likely range", **MODEL)
    axes.plot(rates, rates, label="Flagging at random", **BASELINE)
    deployed = sorted(set(results.card["prevalence"]))
    precisions = [ends(results.estimate("precision", at={"prevalence": rate}))[1] for rate in deployed]
    axes.plot(
        deployed, precisions, "o", color=ACCENT, markerfacecolor="white", label="The card’s base rates", clip_on=False
    )
    if (precision := results.value("precision")) is not None:
        axes.plot(results.value("base_rate") or 0, precision, label="These rows", **OPERATING)
    axes.set(xscale="log", xlim=(rates[0], rates[-1]), ylim=(0, 1))
    span = rates[-1] / rates[0]
    steps = (1, 1.5, 2, 3, 4, 5, 6, 8) if span < 20 else (1, 2, 5) if span < 3000 else (1,)
    axes.set_xticks(
        [x for power in range(-30, 1) for step in steps if rates[0] <= (x := step * 10.0**power) <= rates[-1]]
    )
    axes.xaxis.set_major_formatter(lambda value, _: compact(100 * value) + "%")
    axes.xaxis.set_minor_locator(NullLocator())
    ticks(axes.yaxis, percent=True)
    caption = "The rarer the positive cases, the more of the flags are false alarms, though the model is the same."
    return Figure("Precision against the base rate", finish(axes), caption, alt, wide=True)
