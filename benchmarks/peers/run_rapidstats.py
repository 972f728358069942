"""rapidstats' intervals from 1,000 resamples, for all rows and each group, saved as JSON beside the predictions.

These are its quickest settings. Average precision is left out, because it would make the run ten times as long.
"""

import json
import sys
from pathlib import Path

import polars as pl
from rapidstats import Bootstrap

path = Path(sys.argv[1])
frame = pl.read_csv(path)
resampler = Bootstrap(iterations=1000, method="percentile", sampling_method="multinomial", chunksize=100, seed=0)


def intervals(rows):
    truth, score = rows["y_true"] == 1, rows["y_score"]
    decisions = vars(resampler.confusion_matrix(truth, score >= 0.5))
    return decisions | {"roc_auc": resampler.roc_auc(truth, score), "brier": resampler.brier_loss(truth, score)}


columns = [name for name in frame.columns if name.startswith("group_")]
groups = {name: rows for column in columns for (name,), rows in frame.group_by(column)}
found = {name: intervals(rows) for name, rows in ({"all": frame} | groups).items()}
path.with_name("rapidstats.json").write_text(json.dumps(found))
