"""Evidently's preset for classification, saved as HTML beside the predictions. It has no intervals or subgroups."""

import os
import sys
from pathlib import Path

os.environ["DO_NOT_TRACK"] = os.environ["EVIDENTLY_DISABLE_TELEMETRY"] = "1"

import evidently
import pandas as pd
from evidently.presets import ClassificationPreset

path = Path(sys.argv[1])
frame = pd.read_csv(path)
roles = evidently.DataDefinition(
    categorical_columns=[name for name in frame if name.startswith("group_")],
    classification=[evidently.BinaryClassification(target="y_true", prediction_probas="y_score")],
)
snapshot = evidently.Report([ClassificationPreset()]).run(evidently.Dataset.from_pandas(frame, roles))
snapshot.save_html(str(path.with_name("evidently.html")))
