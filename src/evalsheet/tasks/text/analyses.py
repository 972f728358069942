"""How the score varies from row to row and with length, and what it is made of."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evalsheet.analysis.cuts import choose_cuts, slices_as_bands, spaced_shares
from evalsheet.analysis.study import Study
from evalsheet.arrays import quantiles, ratio, rows_by_code
from evalsheet.results import Record, Skipped
from evalsheet.tasks.text.card import TextCard
from evalsheet.tasks.text.metrics import BLEU, CHRF, BleuParts, Statistics
from evalsheet.tasks.text.plan import Plan
from evalsheet.tasks.text.predictions import TextPredictions
from evalsheet.tasks.text.series import ByLength, Overlap, Reading, Signatures, Spread

_SHARES = np.arange(1, 50) / 50
MOST_BANDS, FEWEST_IN_A_BAND = 6, 30


@dataclass(frozen=True, kw_only=True)
class TextStudy(Study[TextCard, TextPredictions]):
    plan: Plan
    unrelated: list[str]
    signatures: Signatures | None

    @property
    def every_model(self) -> dict[str, TextPredictions]:
        return {"model": self.model, **self.models.rivals}

    def can_judge(self, rival: str) -> bool:
        """Any model would beat outputs that were joined to the wrong rows."""
        return rival not in self.unrelated


def reading(study: TextStudy) -> Iterator[Record]:
    length = study.rows.of(study.model.length).sum()
    yield Reading(length=length, has_words=study.plan.has_words, labels=study.unrelated).stored()
    if study.signatures:
        yield study.signatures.stored()


def spread(study: TextStudy) -> Iterator[Record]:
    """A single sentence seldom shares a run of four words with its reference, so translations are scored by chrF."""
    if study.card.kind == "answer":
        return
    metric = CHRF if study.card.kind == "translation" else study.model.usual_metric
    rows = study.rows.other(study.rows.index[study.rows.of(study.model.length) > 0])
    shares = spaced_shares(_SHARES, len(rows.index), study.dataset.fewest)
    for name, model in study.every_model.items() if len(shares) else ():
        values = metric.formula(Statistics(rows.of(metric.of_rows(model)).T))
        order = np.argsort(-values if metric.better == "higher" else values)
        yield Spread(
            share=shares, value=quantiles(values[order], rows.weights[order], shares), labels=[metric.key]
        ).stored(name)


def by_length(study: TextStudy) -> Iterator[Record]:
    rows, metric = study.rows, study.task_headline
    lengths = rows.of(study.model.length)
    wanted = np.quantile(lengths, np.arange(1, MOST_BANDS) / MOST_BANDS, method="lower") + 1
    fewest = max(study.dataset.fewest, FEWEST_IN_A_BAND)
    cuts = choose_cuts(lengths, fewest, wanted, beside=slices_as_bands(study.dataset, rows, lengths))
    bands = [rows.other(rows.index[places]) for places in rows_by_code(cuts.bands(lengths))]
    means = [band.of(study.model.length).mean() for band in bands]
    for name, model in study.every_model.items() if len(bands) > 1 else ():
        if metric in model.on(rows):
            estimators = [model.on(band)[metric] for band in bands]
            intervals = [each.interval(metric) for each in estimators]
            yield ByLength(
                length=means,
                value=[each.value(metric) for each in estimators],
                low=[each.low for each in intervals],
                high=[each.high for each in intervals],
            ).stored(name)


def bleu_parts(study: TextStudy) -> Iterator[Record]:
    for name, scorecard in {"model": study.scorecard, **study.rivals}.items():
        if BLEU in scorecard:
            parts = BleuParts.of(scorecard[BLEU].tally.counts)
            precision = np.nan_to_num(ratio(parts.matches, parts.totals)).tolist()
            yield Overlap(precision=precision, brevity_penalty=float(parts.brevity_penalty)).stored(name)


def what_text_metrics_leave_out(study: TextStudy) -> Iterator[Record]:
    kind, plan = study.card.kind, study.plan
    if kind == "transcript" and not plan.has_words:
        reason = "Spaces do not part these words. If you have parted them in both columns, say `headline: wer`."
        yield Skipped(topic="Word error rate", reason=reason)
    if kind == "translation" and not plan.tokenizer:
        reason = "No one way to find words suits all of these texts. Score each language apart, or set `tokenize`."
        yield Skipped(topic="BLEU", reason=reason)
    reason = "The texts are compared as they are spelt. Whether a difference changes the meaning needs a reader."
    yield Skipped(topic="Meaning", reason=reason)
