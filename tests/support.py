"""Made-up predictions, and short ways to evaluate them."""

import io
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from scipy.signal import lfilter
from scipy.special import expit

from evalsheet import InputError, evaluate
from evalsheet.report.pdf import render_pdf
from evalsheet.tasks import TASKS, find_task

METRICS = {metric.key: metric for name in reversed(TASKS) for metric in find_task(name).evaluation().metrics}
ROOT = Path(__file__).parents[1]
EXAMPLES = sorted(path.parent.name for path in (ROOT / "examples").glob("*/card.yaml"))
BINARY = {"name": "Test", "task": "binary", "truth": "y", "score": "p"}
LABELS = {"name": "Test", "task": "binary", "truth": "y", "prediction": "said"}
REGRESSION = {"name": "Test", "task": "regression", "truth": "y", "prediction": "p"}
COSTS = {"miss": 5, "false_alarm": 1}


def scored(rows=300, seed=0, centre=-0.7, decimals=3):
    """A calibrated model `p`, a weaker one `old`, groups `g` and whole-number weights `w`."""
    rng = np.random.default_rng(seed)
    log_odds = rng.normal(centre, 1.5, rows)
    return pd.DataFrame(
        {
            "y": (rng.random(rows) < expit(log_odds)).astype(int),
            "p": expit(log_odds).round(decimals),
            "old": expit(log_odds + rng.normal(0, 2, rows)).round(decimals),
            "g": rng.choice(["a", "b", "c"], rows),
            "w": rng.integers(1, 5, rows),
        }
    )


def measured(rows=300, seed=0):
    """As `scored`, for regression, with an 80% prediction interval from `low` to `high`."""
    rng = np.random.default_rng(seed)
    prediction = rng.normal(50, 10, rows).round(1)
    return pd.DataFrame(
        {
            "y": (prediction + rng.normal(0, 4, rows)).round(1),
            "p": prediction,
            "old": prediction + rng.normal(0, 5, rows),
            "low": prediction - 5.126,
            "high": prediction + 5.126,
            "g": rng.choice(["a", "b", "c"], rows),
            "w": rng.integers(1, 5, rows),
        }
    )


def daily(days=400, seed=0, memory=0.95):
    """As `measured`, with one row a day and errors that carry over from each day to the next."""
    frame = measured(days, seed)
    errors = lfilter([np.sqrt(1 - memory**2)], [1, -memory], np.random.default_rng(seed).normal(0, 4, days))
    return frame.assign(y=(frame.p + errors).round(2), day=pd.date_range("2023-01-01", periods=days))


def width(record):
    return record.high - record.low


def from_counts(tp, fp, fn, tn):
    counts = [tp, fp, fn, tn]
    return pd.DataFrame({"y": np.repeat([1, 0, 1, 0], counts), "said": np.repeat([1, 1, 0, 0], counts)})


def binary(frame, **keys):
    return evaluate(BINARY | keys, pd.DataFrame(frame))


def labelled(frame, **keys):
    return evaluate(LABELS | keys, pd.DataFrame(frame))


def regression(frame, **keys):
    return evaluate(REGRESSION | keys, pd.DataFrame(frame))


def task(name, frame, **keys):
    return evaluate({"name": "Test", "task": name} | keys, pd.DataFrame(frame))


def refused(name, frame, **keys):
    return refusal({"name": "Test", "task": name} | keys, pd.DataFrame(frame))


def numbers(results, fields=("value", "low", "high")):
    """Every number in the results, by what it measures. Of the groupings' shortcuts, only the last is kept."""
    return {
        (type(r).__name__, r.metric, r.model, getattr(r, "against", ""), str(r.slice), str(r.at), field): getattr(
            r, field
        )
        for r in (*results.estimates, *results.differences, *results.gaps, *(s.alone for s in results.shortcuts))
        for field in fields
    }


def codes(results):
    return [finding.code for finding in results.findings]


def refusal(card, predictions=None):
    with pytest.raises(InputError) as caught:
        evaluate(card, predictions)
    return str(caught.value)


def pdf_pages(html):
    pdf = render_pdf(html, binary(scored(9)).provenance)
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]


class Page(HTMLParser):
    """The tags and the visible text of a report."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.pieces = [], []
        self.feed(html[html.index("<body>") :])
        self.text = " ".join("".join(self.pieces).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.pieces.append(data)

    def attributes(self, name):
        return [attrs[name] for _, attrs in self.tags if name in attrs]
