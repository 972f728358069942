"""A length of follow-up beside how it ended. A 0 there may only mean that someone left early."""

import numpy as np

from evalsheet.guessing import names
from evalsheet.guessing.survey import Column, Survey

MOST_STATUSES = 6
_SPAN = "time times days day weeks months month years duration followup futime lenfol survtime rfstime tenure tte aval"
_ENDPOINT = "os pfs dfs rfs efs dss surv survival overall vital follow up fu to in of obs observed is"
STATUS = "event events status death died dead deceased censored censor cens cnsr fustat fstat relapse delta outcome"
_OUTCOME = "churn churned default defaulted failed failure recurrence"


def durations_in(file: Survey) -> list[Column]:
    allowed = f"{_SPAN} {_ENDPOINT} {STATUS} {_OUTCOME} t"
    # Alone, a day or a month is a place in the calendar.
    spans = [
        c for c in file.columns if c.is_named(_SPAN) and c.is_named_only(allowed) and not c.is_named_only("day month")
    ]
    spans += [column for column in file.columns if column.name == "T" and file.exactly("e")]
    return [span for span in spans if span.is_numeric and len(span.levels) > 4 and np.nanmedian(span.numbers) > 0]


def is_follow_up(duration: Column) -> bool:
    """Whether its name leaves no doubt. A loan's `duration` or a customer's `tenure` may be only a feature."""
    return duration.is_named(
        f"followup follow futime lenfol survtime rfstime tte surv survival os pfs dfs rfs to {STATUS}"
    )


def is_status(column: Column, duration: Column) -> bool:
    if is_follow_up(duration) and len(column.levels) == 2 and (names.as_truth(column) > 1 or names.is_event(column)):
        return True
    is_named = column.is_named(STATUS) and column.is_named_only(f"{STATUS} {_ENDPOINT} {_OUTCOME} type indicator flag")
    has_few_values = 2 <= len(column.levels) <= MOST_STATUSES and not column.has_fractions
    return has_few_values and (is_named or column.name == "E") and not column.is_named(names.PREDICTION)
