"""Object detections, which no task can score."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from evalsheet.card.schema import Card
from evalsheet.errors import DETECTIONS, InputError, Problem
from evalsheet.reading.read import PredictionsSource, read_table
from evalsheet.reading.table import Request

_BOX = re.compile(r"(.*[._ ])?(bbox(es)?|boxes|bounding_?box)([._ ].*)?")
_CORNERS = ("xmin ymin xmax ymax", "x1 y1 x2 y2", "xcenter ycenter width height", "left top right bottom", "x y w h")


def have_boxes(names: Iterable[str]) -> bool:
    lowered = [name.lower() for name in names]
    bare = {re.sub(r"^(pred|gt|true|box)[._ ]|[_ ]", "", name) for name in lowered}
    return any(map(_BOX.fullmatch, lowered)) or any(set(corners.split()) <= bare for corners in _CORNERS)


def boxes_problem(place: str) -> Problem:
    cause, fix = DETECTIONS
    return Problem(place, f"its rows have boxes, and {cause}", f"{fix} To classify given boxes, name the task.")


@contextmanager
def explaining_boxes(predictions: PredictionsSource, card: Card) -> Iterator[None]:
    """Where a file cannot be scored and has boxes, say first that they may be why."""
    try:
        yield
    except InputError as error:
        names: list[str] = []

        def note(name: str, _: list[str]) -> bool:
            names.append(name)
            return False

        place = "the predictions"
        with suppress(InputError):
            place = read_table(predictions, Request({}, note, card.sheet, card.encoding)).name
        if have_boxes(names):
            raise InputError(boxes_problem(place), *error.problems) from None
        raise
