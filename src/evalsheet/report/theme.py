"""The font, the type scale and the palette, shared by the style sheets and the figures."""

from colorsys import rgb_to_hsv
from pathlib import Path
from typing import NamedTuple

# In the wheel the templates are inside the package. In a checkout they are at the top.
_PLACES = Path(__file__).parents[1] / "templates", Path(__file__).parents[3] / "templates"
TEMPLATES = next(place for place in _PLACES if place.is_dir())

FONT = "Inter Report"
FONT_FILES = {400: TEMPLATES / "fonts/InterReport-Regular.otf", 700: TEMPLATES / "fonts/InterReport-Bold.otf"}

POINTS = {"fine": 7, "small": 7.5, "table": 8.25, "body": 9, "lead": 10.5, "heading": 13, "display": 16, "title": 21.5}
"""The type scale, as it prints. A screen keeps the proportions."""
REM = {step: f"{points / POINTS['body']:.3f}rem" for step, points in POINTS.items()}
PAPER = {"a4": (595, 842), "letter": (612, 792)}
MARGINS = {"top": 57, "side": 51, "bottom": 56}
"""Like the paper, in points."""

INK = "#1b2430"
MUTED = "#58626f"
GREY = "#8b949f"
RULE = "#d5dae0"
WASH = "#f2f5f8"
BLUE = "#14568f"
ALERT = "#b3480b"
GRAVE = "#6e1c06"
"""Dark enough to print as black."""
ALERT_MIDDLE = "#e08a4a"
ALERT_TINT = "#f0c29f"
OTHER_MODELS = ("#d55e00", "#009e73", "#cc79a7", "#8a6d00")
"""After Okabe and Ito, for readers who are colour-blind. Dashes and marks tell them apart in black and white."""
LEAST_CONTRAST = 4.6
"""Just over what WCAG asks of text."""


class Palette(NamedTuple):
    accent: str
    """Headings, links and rules."""
    model: str
    tint: str
    """The model's colour, lightened for bands."""


def palette(accent: str = "") -> Palette:
    """An accent is darkened until it can be read. It is the model's too, unless it is like an alert or a baseline."""
    accent = accent or BLUE
    while (_luminance(WASH) + 0.05) / (_luminance(accent) + 0.05) < LEAST_CONTRAST:
        accent = _mix(accent, "#000000", 0.04)
    (hue, saturation, value), alert = rgb_to_hsv(*_rgb(accent)), rgb_to_hsv(*_rgb(ALERT))[0]
    is_distinct = saturation > 0.35 and value > 64 and 0.14 < (hue - alert) % 1 < 0.86
    model = accent if is_distinct else BLUE
    return Palette(accent, model, _mix(model, "#ffffff", 0.72))


def _rgb(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def _mix(colour: str, other: str, share: float) -> str:
    return "#" + bytes(int(a + (b - a) * share) for a, b in zip(_rgb(colour), _rgb(other), strict=True)).hex()


def _luminance(colour: str) -> float:
    linear = (x / 3294.6 if x <= 10 else ((x / 255 + 0.055) / 1.055) ** 2.4 for x in _rgb(colour))
    return float(sum(weight * x for weight, x in zip((0.2126, 0.7152, 0.0722), linear, strict=True)))
