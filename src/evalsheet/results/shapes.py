"""A series' typed form. Each analysis declares its own, and the report reads it back by the same class."""

from math import isfinite, nan
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, ConfigDict

from evalsheet.results.base import Record
from evalsheet.results.measurements import Series
from evalsheet.results.whole import Results


def _as_numbers(values: Any) -> list[float]:
    return [nan if value is None else float(value) for value in values]


Column = Annotated[list[float], BeforeValidator(_as_numbers)]
"""One number for each point, with NaN where it is undefined. Any sequence or array will do."""


class Shape(Record):
    """A `Column` is stored under `columns`, a number under `facts`, and `labels` as they are. None is not stored."""

    model_config = ConfigDict(allow_inf_nan=True, extra="forbid")
    name: ClassVar[str]
    """In results.json. Stored reports use it, so changing it needs a migration."""

    def stored(self, model: str = "model") -> Series:
        fields = {key: value for key, value in self if value is not None}
        labels = fields.pop("labels", [])
        columns = {key: fields.pop(key) for key, value in list(fields.items()) if isinstance(value, list)}
        return Series(
            name=self.name,
            model=model,
            columns={key: [value if isfinite(value) else None for value in values] for key, values in columns.items()},
            facts={key: value for key, value in fields.items() if isfinite(value)},
            labels=labels,
        )

    @classmethod
    def read(cls, series: Series) -> Self:
        labels = {"labels": series.labels} if series.labels else {}
        return cls.model_validate({**series.facts, **series.columns, **labels})

    @classmethod
    def find(cls, results: Results, model: str = "model") -> Self | None:
        series = results.series_of(cls.name, model)
        return None if series is None else cls.read(series)

    @classmethod
    def of(cls, results: Results, model: str = "model") -> Self:
        """For a series that must be there."""
        if (found := cls.find(results, model)) is None:
            raise LookupError(f"The results have no series {cls.name!r}.")
        return found
