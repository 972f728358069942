"""The fair-comparison checklist. What no file can show is marked unknown, so that silence is never a pass."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from evalsheet.analysis.leaks import leaks
from evalsheet.analysis.study import Study
from evalsheet.card.schema import Card
from evalsheet.estimators.estimator import Fixed
from evalsheet.results import Check, Record, Skipped
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import listing

OTHER_UNITS = 10
"""A rival that misses by this many times what a constant does is hardly predicting the same quantity."""
SAME_ROWS = partial(Check, key="same_rows", item="The same rows for every model")
SAME_MEASURE = partial(Check, key="same_measure", item="The same measure, in the same units")


def checklist(study: Study[Any, Any]) -> Iterator[Record]:
    own = {check.key: check for check in study.checks}
    yield own.get("same_rows") or _same_rows(study)
    yield own.get("same_measure") or _same_measure(study)
    yield from (own.get(check.key, check) for check in leaks(study))
    yield _preprocessing(study)
    yield _several_runs(study)
    yield _settings(study)
    if not study.rows.dependence and not (study.card.time or study.card.cluster):
        reason = "The intervals assume so. For rows that share a person, a site or a period, name `cluster` or `time`."
        yield Skipped(topic="Whether the rows are independent", reason=reason)


def measured_elsewhere(card: Card, figures_were: str, assumption: str) -> Check:
    """For a task whose file holds each row's result, and not the truth from which to work it out."""
    if not (card.compare or card.baseline.column or card.baseline.value is not None):
        return SAME_MEASURE(status="declared", holds=True, detail="It does not apply: the card names no other model.")
    return SAME_MEASURE(status="unknown", detail=f"{figures_were} made elsewhere. No file shows that {assumption}.")


def _same_rows(study: Study[Any, Any]) -> Check:
    card, rows = study.card, count(study.rows.n, "row")
    if unconfirmed := [f"“{name}”" for name in study.dataset.matched_on_id_alone]:
        detail = (
            f"The {rows} were matched to {listing(unconfirmed)} on “{card.id_name}” alone. There was no truth or "
            "question to compare, so that one id names one case in each file is taken on trust."
        )
        return SAME_ROWS(status="declared", holds=True, detail=detail)
    models = ["The model"]
    if any(not isinstance(baseline.estimator, Fixed) for baseline in study.baselines.values()):
        models.append("the baseline")
    if study.rivals:
        models.append("each rival")
    detail = f"{listing(models)} {'are' if len(models) > 1 else 'is'} scored on the same {rows}."
    if len(models) == 1:
        detail = f"Only the model is scored on these {rows}."
    if card.systems:
        detail += " The systems’ rows were matched on id."
    elif any(rival.file for rival in card.compare.values()):
        detail += " Other files were matched on id, and agree on each row’s truth or question."
    return SAME_ROWS(status="checked", holds=True, detail=detail)


def _same_measure(study: Study[Any, Any]) -> Check:
    detail = "Every figure is computed here, by one formula, from the same truth."
    metric = next((metric for metric in study.scorecard if metric.key in ("mae", "rmse")), None)
    if not (metric and study.rivals) or metric in study.measures:
        return SAME_MEASURE(status="checked", holds=True, detail=detail)
    constant = study.simple_baselines(study.of_the_task(study.scorecard))[metric].estimator.value(metric)
    usual = max(constant, study.scorecard[metric].value(metric))
    if odd := [
        f"“{name}”" for name, card in study.rivals.items() if card[metric].value(metric) > OTHER_UNITS * usual > 0
    ]:
        detail = f"The misses of {listing(odd)} are over ten times those of a simple rule, which suggests other units."
        return SAME_MEASURE(status="checked", holds=False, detail=detail)
    # Thousands in place of ones, or logs, can miss by little more than a constant does.
    detail += " The card names each rival as a prediction of it. No rival’s misses are so large as to show other units."
    return SAME_MEASURE(status="declared", holds=True, detail=detail)


def _preprocessing(study: Study[Any, Any]) -> Check:
    check = partial(Check, key="preprocessing", item="Preprocessing was fitted on the training rows only")
    if not (fitted_on := study.card.protocol.preprocessing_fitted_on):
        return check(
            status="unknown", detail="The card does not say. Set protocol.preprocessing_fitted_on to declare it."
        )
    rows = "all the rows, the test rows among them" if fitted_on == "all" else "the training rows"
    detail = f"The card says that preprocessing was fitted on {rows}."
    return check(status="declared", holds=fitted_on == "training", detail=detail)


def _several_runs(study: Study[Any, Any]) -> Check:
    check, runs = partial(Check, key="runs", item="Several runs, with their spread"), study.dataset.runs
    if runs:
        found = len(np.unique(study.rows.of(runs.codes)))
        return check(status="checked", holds=found > 1, detail=f"The file holds {count(found, 'run')}.")
    if declared := study.card.protocol.runs:
        detail = f"The card says that there {'were' if declared > 1 else 'was'} {count(declared, 'run')}."
        unseen = " This report covers one, and cannot show their spread." if declared > 1 else ""
        return check(status="declared", holds=declared > 1, detail=detail + unseen)
    return check(
        status="unknown", detail="This may be the only run, or the best of many. The card names no run column."
    )


def _settings(study: Study[Any, Any]) -> Check:
    check = partial(Check, key="settings", item="The model’s settings were not chosen on the test rows")
    if not (chosen_on := study.card.protocol.settings_chosen_on):
        return check(status="unknown", detail="The card does not say. Set protocol.settings_chosen_on to declare it.")
    detail = f"The card says that the model’s settings were chosen on the {chosen_on} rows."
    return check(status="declared", holds=chosen_on != "test", detail=detail)
