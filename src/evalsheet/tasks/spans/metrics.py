"""Metrics of whole spans. One is right only if its first token, its last token and its type all are."""

from dataclasses import dataclass

from evalsheet.arrays import Floats, ratio
from evalsheet.metrics import classes
from evalsheet.metrics.metric import Catalogue
from evalsheet.metrics.tally import Additive


@dataclass(frozen=True)
class Matches(Additive):
    exact: Floats
    true: Floats
    predicted: Floats


def _f1(tally: Matches) -> Floats:
    return ratio(2 * tally.exact, tally.true + tally.predicted)


def _precision(tally: Matches) -> Floats:
    return ratio(tally.exact, tally.predicted)


def _recall(tally: Matches) -> Floats:
    return ratio(tally.exact, tally.true)


_NONE_TRUE, _NONE_MARKED, _NONE = "there is no true entity", "the model marks nothing", "no entity is true or marked"
_overall = Catalogue(tally=Matches, family="Whole entities", better="higher")
_one_type = Catalogue(tally=Matches, family="One type of entity", better="higher")

MICRO_F1 = _overall(
    "micro_f1", _f1, "Micro F1", "Score for finding things without false finds",
    "One score for how many entities are found and how many marks are right: 1 is perfect. An entity counts only if "
    "its start, its end and its type are all right.",
    unit="index", undefined=_NONE, counterparts=("macro_f1",), too_good=0.995,
)  # fmt: skip
MICRO_RECALL = _overall(
    "micro_recall", _recall, "Micro recall", "Entities found exactly",
    "Of all the true entities, the share that the model marks exactly.", undefined=_NONE_TRUE,
)  # fmt: skip
MICRO_PRECISION = _overall(
    "micro_precision", _precision, "Micro precision", "Marks that are exactly right",
    "Of all that the model marks, the share that is exactly a true entity.", undefined=_NONE_MARKED,
)  # fmt: skip
MACRO_F1 = _overall.add(
    classes.MACRO_F1, family="Whole entities", plain="Score with every type counted equally", undefined=_NONE,
    meaning="The mean of each type’s F1, so that a rare type counts as much as a common one.",
    counterparts=("micro_f1",),
)  # fmt: skip
RECALL = _one_type(
    "recall", _recall, "Recall", "Entities of one type found exactly",
    "Of the true entities of one type, the share that the model marks exactly.", undefined=_NONE_TRUE,
)  # fmt: skip
PRECISION = _one_type(
    "precision", _precision, "Precision", "Marks of one type that are exactly right",
    "Of what the model marks as one type, the share that is exactly a true entity of that type.",
    undefined=_NONE_MARKED,
)  # fmt: skip
F1 = _one_type(
    "f1", _f1, "F1", "Score for finding one type without false finds",
    "The harmonic mean of one type’s precision and recall.", unit="index", undefined=_NONE,
)  # fmt: skip

OVERALL, OF_ONE_TYPE = _overall.metrics, _one_type.metrics
