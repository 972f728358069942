"""Object detections, which no task can score."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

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
        try:
            read_table(predictions, _HeaderOnly({}, sheet=card.sheet, encoding=card.encoding))
        except InputError as found:
            if isinstance(found, _HasBoxesError):
                raise InputError(*found.problems, *error.problems) from None
        raise error from None


class _HasBoxesError(InputError):
    pass


class _HeaderOnly(Request):
    """Stops the reading at the header, so that a refusal does not wait for the rows a second time."""

    def choose(self, header: Sequence[str], glimpse: object, place: str) -> NoReturn:
        raise _HasBoxesError(boxes_problem(place)) if have_boxes(header) else InputError()
