"""A study of this task."""

from evalsheet.analysis.study import Study
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.tasks.binary.card import BinaryCard

BinaryStudy = Study[BinaryCard, TwoClassPredictions]
