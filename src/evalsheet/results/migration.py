"""Results of an earlier format version, brought up to today's. No number changes, and neither does the card.

The card is part of the fingerprint. The tables here describe old files, so they never change.
"""

import re
from copy import deepcopy
from typing import Any

Stored = dict[str, Any]

_SLICE_KINDS = {
    "training": "part",
    "validation": "part",
    "sets": "set",
    "periods": "period",
    "folds": "fold",
    "runs": "run",
    "horizons": "horizon",
    "series": "series",
}
_SUITE_SLICE_KINDS = {
    "capabilities": "capability",
    "tests": "test",
    "test names": "test",
    "types": "type",
    "cells": "cell",
}
_THRESHOLD_FAMILIES = ("Decisions", "Counts", "Classes")
_COUNTERPARTS = {
    **dict.fromkeys(("rmse", "mse", "r2"), ("mae",)),
    **dict.fromkeys(("mae", "median_ae", "mape", "smape"), ("rmse",)),
    "mase": ("rmsse",),
    "rmsse": ("mase",),
    "roc_auc": ("average_precision", "brier"),
    "average_precision": ("roc_auc", "brier"),
    "accuracy": ("balanced_accuracy",),
    "balanced_accuracy": ("accuracy",),
    "mcc": ("accuracy",),
    "f1": ("mcc",),
    "micro_f1": ("macro_f1",),
    "macro_f1": ("micro_f1",),
    "mean_score": ("pass_at_k",),
    "pass_at_k": ("mean_score",),
}


def migrated(stored: Stored) -> Stored:
    if stored.get("format_version") != 1:
        return stored
    values = deepcopy(stored)
    values["format_version"] = 2
    values["provenance"]["upgraded_from"] = 1
    setup = values["setup"]
    has_threshold = setup["threshold"] is not None or setup.get("default_threshold", False)
    setup["logit_threshold"] = has_threshold and values["card"].get("score_type") == "logit"
    values["summary"]["opening"] = _first_sentence(values["summary"]["verdict"], setup)
    for key, measure in values["measures"].items():
        measure["needs_threshold"] = measure["family"] in _THRESHOLD_FAMILIES and key not in (
            "base_rate",
            "top_k_accuracy",
        )
        measure["counterparts"] = _COUNTERPARTS.get(key, ())
    _name_slices(values)
    return values


def _name_slices(values: Stored) -> None:
    """Version 1 listed some kinds of slice under `slicings`. The others are groups."""
    own, of_suite = _listed(values, _SLICE_KINDS), _listed(values, _SUITE_SLICE_KINDS)
    shift = values["card"].get("shift")
    for record in (*values["estimates"], *values["differences"], *values["contrasts"]):
        slice = record["slice"]
        # An attached suite's slices are of its own rows, even where a column has the name of a group.
        listed = own | of_suite if record["metric"] == "failure_rate" else own
        is_in_a_set = shift and shift["column"] in slice and len(slice) > 1
        if slice:
            record["slice_kind"] = listed.get(frozenset(slice.items()), "group in a set" if is_in_a_set else "group")
    for gap in values["gaps"]:
        for record in (gap, gap["rest"]):
            if record["slice"]:
                record["slice_kind"] = "group"


def _listed(values: Stored, kinds: dict[str, str]) -> dict[frozenset[tuple[str, str]], str]:
    slicings = values["slicings"]
    return {frozenset(slice.items()): kind for name, kind in kinds.items() for slice in slicings.get(name, [])}


def _first_sentence(verdict: str, setup: Stored) -> str:
    """A full stop in the user's own words, such as "sq. Ft", ends no sentence."""
    own = [rf"(?<= ){re.escape(setup[key])}" for key in ("unit", "cases", "event") if setup[key]]
    masked = re.sub("|".join(["“[^”]*”", *own]), lambda found: "x" * len(found[0]), verdict)
    end = re.search(r"\. (?=[A-Z])", masked)
    return verdict[: end.start() + 1] if end else verdict
