"""Failure rates by capability, by type of test and by test."""

from collections.abc import Iterator

from evalsheet.analysis.others import others_on
from evalsheet.analysis.records import estimate, series
from evalsheet.analysis.study import Study
from evalsheet.dataset.groups import divide, split_by
from evalsheet.reading.labels import Labels
from evalsheet.results import Record, Slicing
from evalsheet.tasks.behaviour.card import BehaviourCard
from evalsheet.tasks.behaviour.metrics import FAILURE_RATE
from evalsheet.tasks.behaviour.predictions import BehaviourPredictions

BehaviourStudy = Study[BehaviourCard, BehaviourPredictions]


def failures(study: BehaviourStudy) -> Iterator[Record]:
    card, model, dataset = study.card, study.model, study.dataset
    codes = (model.capability, model.test, model.kind)
    capability, test, kind = (
        {column: Labels(each[: dataset.scored], names)} if names else {}
        for column, each, names in zip(
            (card.capability, card.test, card.type or "type"), codes, model.names, strict=True
        )
    )
    yield estimate(FAILURE_RATE, study.scorecard[FAILURE_RATE])
    sizes = {"capabilities": len(split_by(capability)), "tests": len(split_by(capability | test))}
    yield series("behaviour", {"acceptable": card.acceptable, "constant": model.is_constant} | sizes)
    views = {"capabilities": capability, "tests": capability | test, "test names": test}
    views |= {"types": kind, "cells": capability | kind} if kind else {}
    divided = divide(views, dataset.divisions, dataset.counted[: dataset.scored], card.min_group, dataset.fewest)
    for name, parts in divided.items():
        yield Slicing(name=name, slices=[part.slice for part in parts])
        for part in parts:
            scorecard = model.on(study.rows.other(part.index))
            yield estimate(FAILURE_RATE, scorecard[FAILURE_RATE], slice=part.slice)
            yield from others_on(study, scorecard, [FAILURE_RATE], part.slice)
