"""The one chart style, and a figure's way to SVG."""

import io
import re
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from math import ceil
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.rcsetup import cycler
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation
from numpy.typing import NDArray

from evalsheet.report.fonts import Fonts, fonts_of
from evalsheet.report.measure import fitted, fitted_apart, text_width
from evalsheet.report.theme import GREY, INK, MUTED, OTHER_MODELS, POINTS, RULE, Palette, palette
from evalsheet.results import Measured, Results

WIDE, NARROW, HEIGHT = 6.85, 3.3, 2.2
PHONE = 3.5
"""The width that a wide chart is given on a phone."""
KEY_LINE, KEY_GAP = 0.14, 0.1
"""In inches. The gap clears the threshold's mark and the top tick's label."""
ACCENT, TINT = "C0", "C1"
"""The model's colour and its tint, which `house_style` takes from the report's palette."""
MODEL: dict[str, Any] = {"color": ACCENT, "linewidth": 1.6}
BASELINE: dict[str, Any] = {"color": GREY, "linewidth": 1.1, "linestyle": (0, (4, 2))}
DOTTED: dict[str, Any] = BASELINE | {"linestyle": (0, (1, 1.5))}
OPERATING: dict[str, Any] = {
    "marker": "D",
    "markersize": 5.5,
    "color": INK,
    "markeredgecolor": "white",
    "linestyle": "",
    "zorder": 5,
    "clip_on": False,
}
OTHER_LINES: list[dict[str, Any]] = [
    {"color": colour, "linewidth": 1.1, "linestyle": (0, dashes)}
    for colour, dashes in zip(OTHER_MODELS, [(6, 1.5), (1.2, 1.2), (5, 1.3, 1.2, 1.3), (2.5, 2.5)], strict=True)
]
OTHER_MARKS: list[dict[str, Any]] = [
    {"color": colour, "marker": marker, "markersize": 3.6, "markerfacecolor": "none", "linestyle": "", "clip_on": False}
    for colour, marker in zip(OTHER_MODELS, "s^vp", strict=True)
]
_COORDINATES = re.compile(r' [dxy]="[^"]*"|translate\([^)]*\)')
_EXTRA_DECIMALS = re.compile(r"(?<=\.\d\d)\d+")
_STYLE = {
    "font.size": POINTS["small"],
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": GREY,
    "axes.labelcolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titley": 1,
    "axes.facecolor": "none",
    "figure.facecolor": "none",
    "grid.color": RULE,
    "grid.linewidth": 0.4,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "svg.hashsalt": "evalsheet",
}
# matplotlib has one style for the whole process, so threads take turns with it.
_DRAWING = threading.RLock()


@contextmanager
def house_style(fonts: Fonts, colours: Palette) -> Iterator[None]:
    """Starts from matplotlib's defaults, so that a user's matplotlibrc cannot restyle a report."""
    defaults = {key: value for key, value in mpl.rcParamsDefault.items() if key != "backend"}
    own = {"font.family": fonts.families, "axes.prop_cycle": cycler(color=[colours.model, colours.tint])}
    settings: dict[Any, Any] = defaults | _STYLE | own
    with _DRAWING, mpl.rc_context(settings), warnings.catch_warnings():
        # Missing characters are reported once, and not for each chart.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def style_of(results: Results) -> AbstractContextManager[None]:
    return house_style(fonts_of(results), palette(results.settings.report.accent))


class RowNames(NamedTuple):
    """What stands at the left of a chart's rows, which a phone repeats beside each panel."""

    names: Sequence[str]
    counts: Sequence[str] = ()
    counted: str = ""


class Key(NamedTuple):
    legend: Legend
    lines: int


class Drawing(str):
    """A chart's SVG, which keeps the figure that it was drawn from, for other formats."""

    sheet: Figure
    rows: RowNames | None = None
    redraw: Callable[[], list[Figure]] | None = None
    """Gives the sheets for a phone, if moving the panels would not do."""
    on_phone: list[str] | None = None
    """Their SVG, in a drawing that has let go of its figure."""


def place(figure: Figure, left: float, bottom: float, right: float, top: float) -> Axes:
    """Axes within these margins, in inches. An automatic layout would double the time to draw."""
    width, height = figure.get_size_inches()
    return figure.add_axes((left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height))


def chart(x_label: str, y_label: str, *, wide: bool = False, height: float = HEIGHT) -> Axes:
    width, top = (WIDE, 0.26) if wide else (NARROW, 0.4)
    axes = place(Figure((width, height)), 0.6, 0.4, 0.16, top)
    axes.set(xlabel=fitted(x_label, 400 if wide else 190), ylabel=fitted(y_label, 72 * (height - 0.3)))
    # A fixed place spares measuring every tick's label.
    axes.xaxis.set_label_coords(0.5, 0, axes.transAxes + ScaledTranslation(0, -0.24, axes.figure.dpi_scale_trans))
    axes.grid(True)
    for axis in (axes.xaxis, axes.yaxis):
        ticks(axis)
    return axes


def ticks(axis: Axis, *, percent: bool = False, most: int = 5) -> None:
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda value, _: compact(100 * value) + "%" if percent else compact(value))


def compact(value: float) -> str:
    size, suffix = 1.0, ""
    if 1e4 <= abs(value) < 1e12:
        size, suffix = next(unit for unit in ((1e9, "bn"), (1e6, "m"), (1e3, "k")) if abs(value) >= unit[0])
    return f"{value / size + 0.0:,.8g}{suffix}".replace("-", "−")


def inches(*labels: str, bold: bool = False) -> float:
    """The width of the widest."""
    return max(text_width(label, bold=bold) for label in labels) / 72


def key_label(name: str, among: Iterable[str]) -> str:
    """One of a user's names in a chart's key, where a leading underscore would hide it."""
    names = list(among)
    label = fitted_apart(names, 75)[names.index(name)]
    return f" {label}" if label.startswith("_") else label


def ends(record: Measured | None) -> NDArray[np.float64]:
    """Low, value and high, with NaN for any that is missing."""
    return np.array([record.low, record.value, record.high] if record else [None] * 3, float)


def finish(axes: Axes) -> str:
    """Put the key above the plot, and give the SVG."""
    if key := add_key(axes):
        _make_room(axes, key)
    return to_svg(axes.figure)


def _make_room(axes: Axes, key: Key) -> None:
    """The plot gives way to a key that is deeper than the margin above it."""
    box, height = axes.get_position(), axes.figure.bbox.height / axes.figure.dpi
    top = 1 - (KEY_LINE * key.lines + KEY_GAP) / height
    if top < box.y1:
        axes.set_position((box.x0, box.y0, box.width, top - box.y0))


def add_key(axes: Axes) -> Key | None:
    """In as few lines as there is room for."""
    handles, labels = axes.get_legend_handles_labels()
    if not handles:
        return None
    room = axes.figure.bbox.width / axes.figure.dpi + 0.1

    def fits(columns: int) -> bool:
        return sum(inches(*column) + 0.34 for column in np.array_split(labels, columns)) < room

    columns = next(filter(fits, (ceil(len(labels) / lines) for lines in range(1, len(labels)))), 1)
    style = {"handlelength": 1.5, "handletextpad": 0.5, "columnspacing": 1.2, "labelspacing": 0.25, "borderpad": 0}
    legend = axes.figure.legend(handles, labels, loc="upper left", borderaxespad=0.2, ncols=columns, **style)
    return Key(legend, ceil(len(labels) / columns))


def to_svg(figure: Any) -> Drawing:
    out = io.StringIO()
    figure.savefig(out, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    svg = re.sub(r"<!--.*?-->", "", out.getvalue()[out.getvalue().index("<svg") :], flags=re.S)
    # A hundredth of a point is finer than any printer, and halves the size.
    svg = _COORDINATES.sub(lambda match: _EXTRA_DECIMALS.sub("", match[0]), svg)
    drawing = Drawing(_ungrouped(re.sub(r"\s+", " ", svg).replace("> <", "><")))
    drawing.sheet = figure
    return drawing


def _ungrouped(svg: str) -> str:
    """Most groups only name an artist, and each would cost the PDF as much time as a shape."""
    is_kept: list[bool] = []

    def tag_or_nothing(tag: re.Match[str]) -> str:
        if not tag[0].startswith("</"):
            is_kept.append(tag[1] is None)
        ends_group = tag[0].startswith("</") or tag[0].endswith("/>")
        keep = is_kept.pop() if ends_group else is_kept[-1]
        return tag[0] if keep else ""

    return re.sub(r'<g id="(\w+)"/?>|</?g\b[^>]*>', tag_or_nothing, svg)
