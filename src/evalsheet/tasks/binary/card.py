"""The keys of a binary card."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator
from pydantic_core import ErrorDetails

from evalsheet.card.decisions import BaseRate, Calibration, Cut, ScoreType, Target, explain_target
from evalsheet.card.fields import AnyCase, Part, Text, as_list
from evalsheet.card.protocol import Names, Rival, rivals
from evalsheet.card.schema import Baseline, Card, GroupColumn, Grouping, refuse_truth_as_prediction
from evalsheet.text import fold

Cost = Annotated[float, Field(ge=0, le=1e15)]
Direction = Annotated[Literal["positive", "negative"], AnyCase]


def _from_percent(share: object) -> object:
    is_percent = isinstance(share, str) and re.fullmatch(r"\d*\.?\d+ *%", share)
    return round(float(str(share)[:-1]) / 100, 15) if is_percent else share


def _a_share(share: float) -> float:
    if not 0 < share < 1:
        raise ValueError("the top share must lie between 0 and 1", "Write 5% as 0.05.")
    return share


Share = Annotated[float, BeforeValidator(_from_percent, json_schema_input_type=float | str), AfterValidator(_a_share)]


class Costs(Part):
    miss: Cost
    false_alarm: Cost
    unit: Annotated[Text, Field(max_length=20)] | None = None
    """What both are counted in, such as `£` or `hours`."""


class Threshold(Part):
    shorthand = "value"
    other_forms = [{"enum": ["none"]}]
    value: Cut | None = None
    """The operating threshold."""
    top: Share | None = None
    """In place of a value, a [capacity](tasks/scorecards.md#capacity): each model flags this share of the cases, such
    as `0.05`."""
    none: bool = False
    """The model only scores, and no decisions are judged. `threshold: none` is short for it."""
    chosen_on: Annotated[Literal["training", "validation", "test", "policy"], AnyCase] | None = None
    """`training`, `validation`, `test` or `policy`. The report repeats it, and `test` is a finding."""
    table: Annotated[list[Cut], BeforeValidator(as_list), Field(max_length=100)] = []
    """The thresholds to tabulate. The default is a round grid over the scores, plus the cheapest threshold."""
    costs: Costs | None = None
    """`{miss: 5, false_alarm: 1}`, in any one currency. Adds cost per 1,000 cases. With validation rows and no `value`
    or `prediction`, it implies `target: cost`."""
    target: Target | None = None
    """In place of a value, [choose one](protocol.md#choosing-a-threshold): `cost`, `f1`, `{recall: 0.9}` or
    `{precision: 0.5}`."""

    @model_validator(mode="before")
    @classmethod
    def _none_by_name(cls, keys: object) -> object:
        value = keys.get("value") if isinstance(keys, dict) else keys
        if not (isinstance(value, str) and fold(value) == "none"):
            return keys
        return (keys if isinstance(keys, dict) else {}) | {"value": None, "none": True}

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        sources = {"a value": self.value is not None, "a target": self.target, "a top": self.top, "`none`": self.none}
        if len(given := [name for name, is_given in sources.items() if is_given]) > 1:
            raise ValueError(f"the threshold has both {given[0]} and {given[1]}", "Keep one of them.")
        if self.target == Target() and not self.costs:
            raise ValueError("the cheapest threshold needs prices", "Add `costs: {miss: …, false_alarm: …}`.")
        return self


class BinaryCalibration(Calibration):
    by: Annotated[Names, Field(max_length=8)] = []
    """Columns whose groups each get [a table and a curve](calibration.md#by-group). One with an `order` always does."""
    sites: Text | None = None
    """As `by`, for a column of sites, which are also [pooled](calibration.md#sites)."""

    @property
    def columns(self) -> list[str]:
        return [*self.by, self.sites] if self.sites else self.by


class OwnScale(Part):
    """For a column of scores that are not like the model's."""

    score_type: ScoreType | None = None
    score_of: Annotated[Literal["positive"], AnyCase] | None = None
    higher_means: Direction | None = None
    threshold: Cut | None = None


class BinaryBaseline(OwnScale, Baseline):
    value: BaseRate | None = None


class BinaryRival(OwnScale, Rival):
    pass


class BinaryCard(Card):
    truth: Text
    """The column of true labels."""
    score: Text | None = None
    """A column in which higher means more likely positive. It is never flipped unasked."""
    higher_means: Direction = "positive"
    """`negative` for [scorecard points](tasks/scorecards.md#points) and other scores in which higher is safer. A
    case is then flagged at or under the threshold."""
    prediction: Text | None = None
    """A column of predicted labels. They make the decisions unless `threshold` has a value or a top share."""
    positive: Text | None = None
    """The positive label. Needed unless the labels are 0/1, true/false or yes/no."""
    ignore: Names = []
    """Truths that stand for "not labelled", such as `-100`. Their rows are left out, and counted."""
    event: Text | None = None
    """A word to put before "cases" in place of "positive", such as `default`."""
    score_type: ScoreType = "probability"
    """Or `logit`, or `ranking` for any other scale. Ranking scores get no calibration."""
    score_of: Annotated[Literal["positive", "predicted"], AnyCase] | None = None
    """Which label `score` is the chance of: the `positive` one, or the `predicted` one, as in PyCaret's
    `prediction_score`, which needs `prediction`. Without it, scores that look like the second stop the run."""
    threshold: Threshold = Threshold()
    """A number, `none` or a mapping. The default is a probability of 0.5. Ranking scores have no default, only the
    table."""
    favourable: Annotated[Literal["flagged", "cleared"], AnyCase] | None = None
    """The decision that a person would want: `flagged` or `cleared`. Adds each group's
    [impact ratio](fairness.md#the-impact-ratio) against its `reference`."""
    prevalence: Annotated[list[BaseRate], BeforeValidator(as_list), Field(max_length=20)] = []
    """Base rates expected in use, such as `[0.001, 0.01]`. Precision is given at each."""
    beta: Annotated[float, Field(gt=0, le=100)] | None = None
    """Adds `f_beta`. 2 favours recall, and 0.5 precision."""
    calibration: BinaryCalibration = BinaryCalibration()
    """The bins of the reliability diagram, and the groups to show calibration in."""
    baseline: BinaryBaseline = BinaryBaseline()
    compare: Annotated[Mapping[Text, BinaryRival], rivals(BinaryRival)] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.score and not self.prediction:
            raise ValueError("no column of predictions is named", "Add `score` for scores or `prediction` for labels.")
        refuse_truth_as_prediction(self.truth, self.score, self.prediction)
        if self.score_of == "predicted" and not (self.score and self.prediction and self.score_type == "probability"):
            fix = "Give `prediction`, and its probability under `score`."
            raise ValueError("the chance of the predicted label needs that label", fix, "score_of")
        thresholds = self.threshold.table + ([] if self.threshold.value is None else [self.threshold.value])
        if self.higher_means == "negative" and (not self.score or self.score_of):
            fix = "Remove `score_of`, or `higher_means`." if self.score else "Add `score`, or remove `higher_means`."
            raise ValueError("`higher_means` needs a score that falls as a case gets riskier", fix, "higher_means")
        if self.threshold.top and self.prevalence:
            fix = "Give the threshold a `value`, or set the base rate with a `weight` column."
            raise ValueError("at another base rate, the top share would be cut elsewhere", fix, "prevalence")
        if (thresholds or self.threshold.target or self.threshold.top) and not self.score:
            raise ValueError("a threshold needs scores", "Add `score`, or remove the threshold.", "threshold")
        if self.score_type == "probability" and not all(0 <= threshold <= 1 for threshold in thresholds):
            fix = "Write 30% as 0.3. If the scores are not probabilities, set `score_type` to logit or ranking."
            raise ValueError("a threshold on probabilities lies outside 0 to 1", fix, "threshold")
        for key, other in (("baseline", self.baseline), *(("compare", rival) for rival in self.compare.values())):
            if (other.score_type or self.score_type) == "probability" and not 0 <= (other.threshold or 0) <= 1:
                fix = "Write 30% as 0.3. If those scores are not probabilities, give them their own `score_type`."
                raise ValueError("a threshold on probabilities lies outside 0 to 1", fix, key)
        return self

    @model_validator(mode="after")
    def _impact_can_be_measured(self) -> Self:
        if not self.favourable:
            if any(gate.metric == "impact_ratio" for gate in self.gates):
                fix = "Add `favourable: cleared` if a flag counts against a person, or else `favourable: flagged`."
                raise ValueError("the impact ratio needs to know which decision is the favourable one", fix, "gates")
            return self
        if not self.references:
            fix = "Name it under `groups`, as in {column: sex, reference: male}. It is usually the best-treated group."
            raise ValueError("the impact ratio needs a reference group", fix, "favourable")
        setting = self.threshold
        is_set = self.prediction or setting.value is not None or setting.top or setting.target
        if not is_set and (setting.none or self.score_type == "ranking"):
            fix = "Give the `threshold` in use, as a value or as {top: …}."
            raise ValueError("the impact ratio needs decisions, and this model makes none", fix, "favourable")
        return self

    @property
    def symbols(self) -> dict[str, str]:
        costs = self.threshold.costs
        return {"cost": costs.unit} if costs and costs.unit else {}

    @property
    def top_shares(self) -> list[float]:
        """Those that the threshold and the gates name."""
        named = [self.threshold.top, *(gate.at.get("top") for gate in self.gates)]
        return sorted({share for share in named if isinstance(share, float) and 0 < share < 1})

    @model_validator(mode="after")
    def _has_probabilities_to_check(self) -> Self:
        if self.calibration.columns and (not self.score or self.score_type == "ranking"):
            fix = "Give a `score` that is a probability or a logit."
            raise ValueError("calibration by group needs probabilities", fix, "calibration")
        return self

    @property
    def calibrated_columns(self) -> set[str]:
        """Those whose groups' calibration is shown."""
        return {*self.calibration.columns, *self.orders}

    @property
    def groupings(self) -> list[Grouping]:
        return [*super().groupings, *([GroupColumn(column=column)] for column in self.calibration.columns)]

    @classmethod
    def explain(cls, fault: ErrorDetails) -> tuple[str, str] | None:
        return explain_target(fault)

    def task_columns(self) -> dict[str | None, str]:
        return {self.truth: "truth", self.score: "score", self.prediction: "prediction"}

    def rival_columns(self, rival: Rival) -> list[str]:
        return [rival.column] if rival.column else list(filter(None, [self.score, self.prediction]))
