"""Whether the threshold was chosen on the test rows."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

import numpy as np

from evalsheet.analysis.sweep import ranked
from evalsheet.dataset.merged import count_rows
from evalsheet.reading.keys import NONE
from evalsheet.results import Check, Record
from evalsheet.tasks.binary.study import BinaryStudy
from evalsheet.wording.numbers import setting

_NEIGHBOURS = 10


def threshold_check(study: BinaryStudy) -> Iterator[Record]:
    check = partial(Check, key="threshold", item="The threshold was not chosen on the test rows")
    declared, tuning, threshold = study.card.threshold, study.tuning, study.model.threshold
    if tuning and tuning.on == "validation" and study.dataset.folds and study.dataset.validation:
        ids, validation = study.dataset.ids, study.dataset.validation.index
        detail = "One threshold was chosen on the validation rows of all the folds"
        if ids is None:
            yield check(status="unknown", detail=f"{detail}. With no id column, they may be other folds’ test rows.")
        else:
            shared = bool(np.isin(study.rows.of(ids), ids[validation][ids[validation] != NONE]).any())
            yield check(
                status="checked",
                holds=not shared,
                detail=f"{detail}, {'some' if shared else 'none'} of which are other folds’ test rows.",
            )
    elif tuning:
        detail = f"The threshold was chosen here, on the {tuning.on} rows."
        yield check(status="checked", holds=tuning.on != "test", detail=detail)
    elif declared.chosen_on == "test":
        yield check(
            status="declared", holds=False, detail="The card says that the threshold was chosen on the test rows."
        )
    elif declared.value is not None and _is_a_test_rows_score(study, study.model.turned(declared.value)):
        detail = f"The threshold, {setting(declared.value)}, is to its last digit the score of a test row."
        yield check(status="checked", holds=False, detail=detail)
    elif declared.top:
        yield check(status="checked", holds=True, detail="It follows from the share to flag, and from no outcome.")
    elif declared.chosen_on:
        source = "by policy" if declared.chosen_on == "policy" else f"on the {declared.chosen_on} rows"
        yield check(status="declared", holds=True, detail=f"The card says that it was chosen {source}.")
    elif declared.value is not None:
        yield check(status="unknown", detail="The card does not say. Set threshold.chosen_on to declare it.")
    elif threshold is not None:
        yield check(status="checked", holds=True, detail="It is the default.")


def _is_a_test_rows_score(study: BinaryStudy, threshold: float) -> bool:
    """Read off a curve of these rows, a threshold equals one row's score, in too many digits to be chance."""
    estimator, everything = ranked(study.scorecard), study.model.scores
    assert estimator
    assert everything is not None
    matches = np.flatnonzero(everything == threshold)
    # Scores that repeat come from a short list, such as a tree's leaves, which other rows would have had too.
    do_repeat = not study.model.within and len(estimator.scores) < 0.95 * sum(estimator.counts)
    if count_rows(study.dataset.merged, matches) != 1 or matches[0] >= study.dataset.scored or do_repeat:
        return False
    place = int(np.searchsorted(estimator.scores, threshold))
    near = estimator.scores[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]
    last_digit = 10.0 ** int(Decimal(repr(threshold)).as_tuple().exponent)
    rows = study.rows.count(np.isin(estimator.of_rows, near)) if study.model.within else len(near)
    return bool(last_digit * rows < 0.001 * np.ptp(near))
