"""The palette and the font, shared by the style sheets and the figures."""

from pathlib import Path

# In the wheel the templates are inside the package. In a checkout they are at the top.
_PLACES = Path(__file__).parents[1] / "templates", Path(__file__).parents[3] / "templates"
TEMPLATES = next(place for place in _PLACES if place.is_dir())

FONT = "Inter Report"
FONT_FILES = {400: TEMPLATES / "fonts/InterReport-Regular.otf", 700: TEMPLATES / "fonts/InterReport-Bold.otf"}

INK = "#1b2430"
MUTED = "#58626f"
GREY = "#8b949f"
RULE = "#d5dae0"
WASH = "#f2f5f8"
ACCENT = "#14568f"
TINT = "#b9d3ea"
ALERT = "#b3480b"
ALERT_TINT = "#f0c29f"
OTHER_MODELS = ("#d55e00", "#009e73", "#cc79a7", "#8a6d00")
"""After Okabe and Ito, for readers who are colour-blind. Dashes and marks tell them apart in black and white."""
