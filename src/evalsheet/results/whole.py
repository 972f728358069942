"""All the records of one evaluation, which are also results.json."""

from functools import cached_property
from typing import Annotated, Any, Generic, Self, cast

from pydantic import Field, SkipValidation
from typing_extensions import TypeVar

from evalsheet.card.gates import BENCHMARK
from evalsheet.card.schema import Card
from evalsheet.results.base import Record, Setting, Slice
from evalsheet.results.benchmarks import Benchmark
from evalsheet.results.conclusions import Check, Finding, Gate, Skipped, Summary
from evalsheet.results.measurements import (
    Contrast,
    Difference,
    Drift,
    Estimate,
    Gap,
    Measure,
    Miscalibration,
    Series,
    Shortcut,
    identity_of,
    series_key,
)
from evalsheet.results.previous import Previous
from evalsheet.results.provenance import Provenance
from evalsheet.results.setup import Setup
from evalsheet.results.weak_spots import Exploration, WeakSpot

FORMAT_VERSION = 2
FORMATS = ("html", "pdf", "json")
"""Those that are written unless others are asked for."""
TaskCard = TypeVar("TaskCard", bound=Card, default=Card, covariant=True)


class Results(Record, Generic[TaskCard]):
    """Everything that the documents are built from."""

    format_version: int = FORMAT_VERSION
    provenance: Provenance
    card: dict[str, Any]
    """As it was stored and fingerprinted. Code reads `settings`."""
    settings: Annotated[SkipValidation[TaskCard], Field(exclude=True)]
    """The same card, typed by its task."""
    setup: Setup
    previous: Previous | None = None
    summary: Summary = Summary()
    gates: list[Gate] = []
    findings: list[Finding] = []
    measures: dict[str, Measure]
    estimates: list[Estimate]
    differences: list[Difference]
    gaps: list[Gap]
    contrasts: list[Contrast] = []
    drifts: list[Drift] = []
    miscalibrations: list[Miscalibration] = []
    shortcuts: list[Shortcut] = []
    weak_spots: list[WeakSpot] = []
    exploration: Exploration | None = None
    checks: list[Check] = []
    suite: list[Benchmark] = []
    slicings: dict[str, list[Slice]] = {}
    series: dict[str, Series]
    skipped: list[Skipped]
    logo: Annotated[str, Field(pattern=r"^data:image/(png|svg\+xml);base64,[A-Za-z0-9+/=]+$")] | None = None

    @property
    def blocked(self) -> bool:
        """Whether a gate stands in the way of a release."""
        return any(gate.blocks for gate in self.gates)

    @property
    def task_headline(self) -> str:
        """The headline, or where that is one of the user's own measures, the first of the task's."""
        return self.setup.judged_on[0] if self.setup.headline in self.settings.measures else self.setup.headline

    def to_json(self) -> bytes:
        return self.model_dump_json(indent=1).encode() + b"\n"

    def estimate(
        self, metric: str, *, model: str = "model", slice: Slice | None = None, at: Setting | None = None
    ) -> Estimate | None:
        """One estimate, or None if there is no such record."""
        return self._estimates.get(identity_of(metric, model, slice or {}, at or {}))

    def value(self, metric: str, *, model: str = "model", at: Setting | None = None) -> float | None:
        """A metric on all the rows, or None if it is absent or undefined."""
        estimate = self.estimate(metric, model=model, at=at)
        return None if estimate is None else estimate.value

    def difference(
        self,
        metric: str,
        *,
        model: str = "model",
        against: str = "baseline",
        slice: Slice | None = None,
        at: Setting | None = None,
    ) -> Difference | None:
        return self._differences.get((against, identity_of(metric, model, slice or {}, at or {})))

    def series_of(self, name: str, model: str) -> Series | None:
        return self.series.get(series_key(name, model))

    def check(self, key: str) -> Check | None:
        return next((check for check in self.checks if check.key == key), None)

    @cached_property
    def benchmarks(self) -> dict[str, Self]:
        """For a suite: each benchmark's figures as if they were the whole report, in its own unit and direction."""
        tables: dict[str, dict[str, Any]] = {
            each.name: {"measures": self.measures | each.measures, "suite": [], "estimates": [], "differences": []}
            for each in self.suite
        }
        for table in ("estimates", "differences"):
            for record in getattr(self, table):
                if record.slice_kind == BENCHMARK:
                    whole = record.model_copy(update={"slice": {}, "slice_kind": None})
                    tables[record.slice[BENCHMARK]][table].append(whole)
        return {name: self.model_copy(update=own) for name, own in tables.items()}

    def __copy__(self) -> Self:
        """Without the look-up tables, which would go stale in a copy that is given other records."""
        return cast(Self, self.model_construct(**dict(self)))

    def __repr__(self) -> str:
        return f"<Results for {self.settings.name!r}: {self.summary.verdict}>"

    def __str__(self) -> str:
        return self.summary.verdict

    @cached_property
    def _estimates(self) -> dict[tuple[object, ...], Estimate]:
        return {estimate.identity: estimate for estimate in self.estimates}

    @cached_property
    def _differences(self) -> dict[tuple[object, ...], Difference]:
        return {(difference.against, difference.identity): difference for difference in self.differences}
