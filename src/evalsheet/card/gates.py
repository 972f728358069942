"""The conditions for a release."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from evalsheet.card.fields import AnyCase, Part, Text, as_list
from evalsheet.text import printable

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_BOUND = re.compile(rf"([^<>≥≤=]*[^<>≥≤= ]) *(>=|<=|≥|≤|>|<) *({_NUMBER}) *(%?)", re.IGNORECASE)
_KEYS = {">=": "at_least", "≥": "at_least", ">": "above", "<=": "at_most", "≤": "at_most", "<": "below"}
_IN_PERCENT = ("mape", "smape", "wape")
BENCHMARK = "benchmark"
"""What a gate, or a slice of the results, calls one benchmark of a suite, whatever the name of their column."""


def _read_setting(value: Any) -> Any:
    """YAML gives every value as text. One that reads as a number is a number, unless it is a name."""
    if not isinstance(value, dict):
        return value
    setting: dict[Any, float | str] = {}
    for name, item in value.items():
        if item is None:
            continue
        if isinstance(item, list | tuple | dict):
            raise ValueError(f"`at.{name}` is not one value", "Give a number or a name, and a gate for each.", name)
        text = printable(str(item))
        if name not in ("class", BENCHMARK) and re.fullmatch(_NUMBER, text.strip(), re.IGNORECASE):
            setting[name] = float(text)
        else:
            setting[name] = text.lower() if name == "over" else text
    return setting


class Gate(Part):
    shorthand = "rule"
    other_forms = [{"type": "object", "required": ["rule"]}]
    rule: Text | None = None
    metric: Annotated[Text, AnyCase]
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    below: float | None = None
    beats: Text | None = None
    no_worse_than: Text | None = None
    margin: Annotated[float, Field(ge=0)] = 0
    in_each: Annotated[list[Text], BeforeValidator(as_list), Field(max_length=4)] = []
    at: Annotated[dict[Text, float | str], BeforeValidator(_read_setting)] = {}
    rows: Annotated[Literal["all", "reference", "subject"], AnyCase] = "all"
    approximate: Annotated[Literal["refuse", "accept"], AnyCase] = "refuse"
    severity: Annotated[Literal["block", "warn"], AnyCase] = "block"

    @model_validator(mode="before")
    @classmethod
    def _read_the_rule(cls, value: Any) -> Any:
        keys = dict(value) if isinstance(value, dict) else {"rule": value}
        if keys.get("rule") is None:
            return keys
        if not (found := _BOUND.fullmatch(str(keys["rule"]).strip())):
            fix = "Write a bound such as `recall >= 0.7`, or a mapping such as {metric: roc_auc, beats: baseline}."
            raise ValueError(f"the gate {str(keys['rule'])[:60]!r} cannot be read", fix)
        metric, sign, number, percent = found.groups()
        is_share = percent and metric.lower() not in _IN_PERCENT
        return keys | {"metric": metric, _KEYS[sign]: round(float(number) / 100, 15) if is_share else float(number)}

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        bounds = self.lowest is not None or self.highest is not None
        if [bounds, bool(self.beats), bool(self.no_worse_than)].count(True) != 1:
            fix = "Give it bounds (`at_least`, `at_most`), or `beats`, or `no_worse_than`. Use several gates for more."
            raise ValueError("a gate needs exactly one kind of condition", fix)
        if (self.at_least is not None and self.above is not None) or (
            self.at_most is not None and self.below is not None
        ):
            raise ValueError("this gate has two bounds on one side", "Keep one of them.")
        if self.lowest is not None and self.highest is not None and self.lowest > self.highest:
            raise ValueError("no value could pass this gate", "Its lower bound must be under its upper one.")
        if self.margin and bounds:
            raise ValueError("a margin has no meaning beside a bound", "Use it with `beats` or `no_worse_than`.")
        return self

    @property
    def lowest(self) -> float | None:
        return self.above if self.at_least is None else self.at_least

    @property
    def highest(self) -> float | None:
        return self.below if self.at_most is None else self.at_most

    @property
    def against(self) -> str | None:
        return self.beats or self.no_worse_than

    @property
    def setting(self) -> dict[str, float | str]:
        """For a metric that has several, such as `{"threshold": 0.7}`."""
        return dict(self.at)
