"""The score from row to row, and against length."""

import numpy as np
from matplotlib.axes import Axes

from evalsheet.report.figures.canvas import MODEL, TINT, chart, finish, ticks
from evalsheet.report.figures.curves import other_lines, quantile_chart
from evalsheet.results import Measure, Results
from evalsheet.tasks.text.series import ByLength, Reading, Spread


def spread_chart(results: Results, own: Spread) -> str:
    measure = results.measures[own.labels[0]]
    others = {name: Spread.of(results, name).value for name in results.setup.rivals}
    label = f"Share of the {results.setup.cases}, the best first"
    return _finished(quantile_chart(label, measure.label, own.share, own.value, others), measure)


def length_chart(results: Results, own: ByLength) -> str:
    measure = results.measures[results.task_headline]
    axes = chart(f"Length of the reference, in {Reading.of(results).unit}s", measure.label, wide=True, height=2.1)
    axes.fill_between(own.length, own.low, own.high, color=TINT, linewidth=0)
    axes.plot(own.length, own.value, marker="o", markersize=3, label="Model", clip_on=False, **MODEL)
    rivals = {name: ByLength.find(results, name) for name in results.setup.rivals}
    other_lines(axes, own.length, {name: np.array(found.value) for name, found in rivals.items() if found})
    axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
    return _finished(axes, measure)


def _finished(axes: Axes, measure: Measure) -> str:
    ticks(axes.yaxis, percent=measure.unit == "share")
    return finish(axes)
