"""How the fit varies from one document to the next."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.cuts import spaced_shares
from evalsheet.analysis.study import Study
from evalsheet.arrays import quantiles
from evalsheet.metrics.means import Totals
from evalsheet.results import Record, Skipped
from evalsheet.tasks.perplexity.card import PerplexityCard
from evalsheet.tasks.perplexity.metrics import PERPLEXITY
from evalsheet.tasks.perplexity.predictions import PerplexityPredictions
from evalsheet.tasks.perplexity.series import ByDocument

PerplexityStudy = Study[PerplexityCard, PerplexityPredictions]
_SHARES = np.arange(1, 50) / 50


def documents(study: PerplexityStudy) -> Iterator[Record]:
    rows, metric = study.rows, study.model.skill.metric
    shares = spaced_shares(_SHARES, len(rows.index), study.dataset.fewest)
    for name, model in {"model": study.model, **study.models.rivals}.items():
        sizes = model.tokens if metric is PERPLEXITY else model.bytes
        assert sizes is not None
        values = metric.formula(Totals(rows.of(model.surprise), rows.of(sizes)))
        order = np.argsort(values)
        yield ByDocument(
            share=shares,
            value=quantiles(values[order], rows.weights[order], shares),
            labels=[metric.key],
            tokens=None if model.tokens is None else rows.of(model.tokens).sum(),
        ).stored(name)


def what_perplexity_leaves_out(study: PerplexityStudy) -> Iterator[Record]:
    if not study.card.bytes:
        reason = (
            "It needs each document’s size under `bytes`. Without it, only models with one tokenizer can be compared."
        )
        yield Skipped(topic="Bits per byte", reason=reason)
    yield Skipped(
        topic="Usefulness", reason="Perplexity measures fit to this text, and not whether answers are right or helpful."
    )
    yield Skipped(topic="Contamination", reason="If this text was in the training data, the score is too good.")
