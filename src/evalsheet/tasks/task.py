"""What a task supplies."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from evalsheet.card.schema import Card

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections
    from evalsheet.report.sections.additions import Additions


@dataclass(frozen=True)
class Task:
    """The larger parts are loaded on use, so that a fault in the card waits for no numerical or drawing library."""

    card: type[Card]
    hub_type: str
    """What the Hugging Face Hub calls it."""
    evaluation: Callable[[], "Evaluation"]
    sections: Callable[[], "Sections"]
    guesser: Callable[[], "Guesser"]
    sections_follow: str = "comparison"
    """The shared section that its own come after."""
    additions: Callable[[], "Additions"] | None = None
    """What it adds to the shared sections."""
