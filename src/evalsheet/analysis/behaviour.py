"""Failure rates by capability, by type of test and by test."""

from collections.abc import Iterator

from evalsheet.analysis.others import others_on
from evalsheet.analysis.records import estimate, series
from evalsheet.analysis.study import Study
from evalsheet.card.behaviour import BehaviourCard
from evalsheet.data.groups import split_by
from evalsheet.data.labels import Labels
from evalsheet.metrics.generative import FAILURE_RATE
from evalsheet.models.tested import Tested
from evalsheet.results import Record, Slicing

BehaviourStudy = Study[BehaviourCard, Tested]


def failures(study: BehaviourStudy) -> Iterator[Record]:
    card, model, rows = study.card, study.model, study.rows
    codes = (model.capability, model.test, model.kind)
    capability, test, kind = (
        {column: Labels(rows.of(each), names)} if names else {}
        for column, each, names in zip(
            (card.capability, card.test, card.type or "type"), codes, model.names, strict=True
        )
    )
    yield estimate(FAILURE_RATE, study.scorecard[FAILURE_RATE])
    yield series("behaviour", {"acceptable": card.acceptable, "constant": model.is_constant})
    views = {"capabilities": capability, "tests": capability | test, "test names": test}
    views |= {"types": kind, "cells": capability | kind} if kind else {}
    for name, columns in views.items():
        parts = split_by(columns)
        yield Slicing(name=name, slices=[part.slice for part in parts])
        for part in parts:
            scorecard = model.on(rows.other(rows.index[part.index]))
            yield estimate(FAILURE_RATE, scorecard[FAILURE_RATE], slice=part.slice)
            yield from others_on(study, scorecard, [FAILURE_RATE], part.slice)
