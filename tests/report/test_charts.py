"""What the shared charts plot."""

import numpy as np
import pytest
from charts import plotted
from matplotlib.colors import to_hex
from support import ROOT

from evalsheet import load
from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import chart, finish
from evalsheet.report.figures.comparison import differences_from_rivals
from evalsheet.report.figures.curves import quantile_chart, with_band
from evalsheet.report.figures.grids import grid
from evalsheet.report.figures.groups import Line, dots, dots_and_intervals
from evalsheet.report.figures.histograms import joined_bins_note, steps
from evalsheet.report.groups import groupings
from evalsheet.report.index import Entry, over_time
from evalsheet.report.sections.scoreboard import scoreboard
from evalsheet.report.sections.shift import shift
from evalsheet.report.theme import WASH
from evalsheet.results import Difference, Estimate, Histogram


@pytest.fixture(scope="module")
def digits():
    return load(ROOT / "tests/formats/1/handwritten-digits")


def drawn(svg):
    return plotted(lambda: Figure("It", svg(), "", ""))["It"]


def assert_rows(panel, estimates):
    places = {row: x for xs, rows in panel.lines[1:] for x, row in zip(xs, rows, strict=True)}
    assert places == {row: estimate.value for row, estimate in enumerate(estimates)}
    assert sorted(panel.segments) == sorted([[e.low, row], [e.high, row]] for row, e in enumerate(estimates))
    assert panel.axes.yaxis_inverted()


def test_each_group_has_a_row_and_each_metric_a_panel_with_a_line_at_all_rows(digits):
    grouping = groupings(digits)[0]
    (sheet,) = plotted(dots_and_intervals, digits, grouping).values()
    for panel, key in zip(sheet.panels, digits.setup.group_metrics, strict=True):
        assert panel.lines[0][0] == [digits.value(key)] * 2
        assert_rows(panel, [digits.estimate(key, slice=group.slice) for group in grouping.groups])
    assert [text.get_text() for text in sheet.sheet.texts[1::2]] == [str(*g.slice.values()) for g in grouping.groups]


def test_the_reference_set_comes_first_and_then_the_worst(digits):
    reference, *others = (digits.estimate(digits.setup.headline, slice=each) for each in digits.slicings["sets"])
    panel = plotted(shift, digits)["Results by test set"]
    assert_rows(panel, [reference, *sorted(others, key=lambda estimate: estimate.value)])


def test_differences_from_rivals_are_in_points_about_zero(digits):
    gaps = [
        Difference(metric="accuracy", against=name, value=value, low=value - 0.25, high=value + 0.5, n=9)
        for name, value in (("old", 0.25), ("new", -0.5))
    ]
    (chart,) = plotted(differences_from_rivals, digits, gaps, "").values()
    assert chart.lines == [([25], [0]), ([-50], [1]), ([0, 0], [0, 1])]
    assert chart.segments == [[[0, 0], [75, 0]], [[-75, 1], [0, 1]]]
    assert [label.get_text() for label in chart.axes.get_yticklabels()] == ["old", "new"]


def test_a_band_runs_from_low_to_high_about_the_values():
    def svg():
        axes = chart("x", "y")
        with_band(axes, [1, 2], [Estimate(metric="m", value=v, low=v - 1, high=v + 2, n=1) for v in (10, 20)])
        return finish(axes)

    band = drawn(svg)
    assert (band.labels, band.line("Model")) == (("x", "y"), ([1, 2], [10, 20]))
    assert set(map(tuple, band.axes.collections[0].get_paths()[0].vertices)) == {(1, 9), (1, 12), (2, 19), (2, 22)}


def test_quantiles_are_drawn_for_each_model_that_has_any():
    others = {"baseline": [5, 6], "old": [7, 8], "blank": [np.nan, np.nan]}
    quantiles = drawn(lambda: finish(quantile_chart("x", "y", [0, 1], [3, 4], others)))
    assert quantiles.lines == [quantiles.line(name) for name in ("Model", "Baseline", "old")]
    assert quantiles.lines == [([0, 1], [3, 4]), ([0, 1], [5, 6]), ([0, 1], [7, 8])]


def test_a_grid_puts_each_shade_and_text_in_its_row_and_column():
    shades, texts = np.array([[0, 0, 1.0], [0, 0, 0]]), [["", "", "a"], ["b", "", ""]]
    cells = drawn(lambda: grid(["r", "s"], ["x", "y", "z"], shades, texts, np.full((2, 3), "red"), ("Rows", "Columns")))
    (squares,) = cells.axes.collections
    middles = [tuple(path.vertices[:4].mean(axis=0)) for path in squares.get_paths()]
    colours = dict(zip(middles, map(to_hex, squares.get_facecolors()), strict=True))
    assert {place: colour for place, colour in colours.items() if colour != WASH} == {(2, 0): "#ff0000"}
    assert cells.texts == {(2, 0): "a", (0, 1): "b"}


def test_a_joined_bins_share_is_spread_over_its_width():
    bins = Histogram(left=[0, 4], right=[4, 5], width=1)
    assert [each.tolist() for each in steps(bins, [0.8, 0.2])] == [[0.2, 0.2], [0, 4, 5]]
    assert ("wider" in joined_bins_note(bins), joined_bins_note(Histogram(left=[0], right=[1]))) == (True, "")


def test_the_index_joins_only_reports_on_the_same_rows(digits):
    def entry(value):
        estimate = Estimate(metric=digits.setup.headline, value=value, low=value - 0.25, high=1, n=1)
        results = digits.model_copy(update={"estimates": [estimate]})
        return Entry.of(results, "", [], [], is_superseded=False)

    entries, measure = [entry(0.25), entry(0.5), entry(0.75)], digits.measures[digits.setup.headline]
    (history,) = plotted(over_time, entries, ["A", "A", "B"], measure).values()
    assert history.line("Model") == ([0, 1, 2], [0.25, 0.5, 0.75])
    assert history.lines[:4] == [([0, 0], [0, 1]), ([1, 1], [0.25, 1]), ([0, 1], [0.25, 0.5]), ([2, 2], [0.5, 1])]


def test_page_ones_dots_lie_at_their_values_under_the_name_of_what_they_measure(digits):
    [name] = digits.setup.rivals
    own, theirs, baseline = (digits.estimate("accuracy", model=model) for model in ("model", name, "baseline"))
    model, rival, other = scoreboard(digits, {"accuracy": "Judge"}).gauges[0].dots
    assert (rival.model, rival.low, rival.value, rival.high) == ("rival", theirs.low, theirs.value, theirs.high)
    assert (model.low, model.value, model.high, other.value) == (own.low, own.value, own.high, baseline.value)
    assert [dot.text.partition(":")[0] for dot in (model, rival, other)] == ["Judge", name, "Baseline"]


@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize("entries", [3, 5, 8])
def test_the_key_stays_above_the_plot_and_on_the_sheet(entries, wide):
    def svg():
        axes = chart("x", "y", wide=wide)
        for number in range(entries):
            axes.plot([0, 1], label=f"Flagging everything {number}")
        return finish(axes)

    plot = drawn(svg)
    key = plot.sheet.legends[0].get_window_extent()
    assert key.y0 > plot.axes.bbox.y1 + 0.04 * plot.sheet.dpi
    assert key.x1 <= plot.sheet.bbox.x1


def test_a_narrow_panel_has_two_ticks_at_least(digits):
    line = Line(
        "A group with a long name", 2820, [Estimate(metric="accuracy", value=0.5, low=0.25, high=0.72, n=9)] * 5
    )
    panel = drawn(lambda: dots(digits, [line], ["accuracy"] * 5, [None] * 5))
    assert [label.get_text() for label in panel.axes.get_xticklabels()] == ["30%", "70%"]
