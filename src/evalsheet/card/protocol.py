"""The keys that say how the rows were made: their order in time, their split, and the other models beside them."""

from types import GenericAlias
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from evalsheet.card.fields import AnyCase, Part, Text, as_list
from evalsheet.text import fold

Names = Annotated[list[Text], BeforeValidator(as_list)]
DateOrder = Literal["day_first", "month_first", "year_first"]


def _known_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, UnicodeError):
        raise ValueError(
            f"there is no encoding {name!r}", "Use a name such as windows-1251, gbk or shift_jis."
        ) from None
    return name


Encoding = Annotated[Text, AfterValidator(_known_encoding)]


def _one_or_several(value: Any) -> Any:
    """Checked here, since a failed union would report a fault for each of its sides."""
    names = as_list(value)
    if value is not None and not (names and all(isinstance(name, str | int) and name != "" for name in names)):
        raise ValueError("`id` is neither a column nor a list of columns", "Write it as in `id: [task, item]`.")
    return names[0] if len(names) == 1 else names


Id = Annotated[Text | list[Text] | None, BeforeValidator(_one_or_several)]


class Time(Part):
    shorthand = "column"
    column: Text
    order: Annotated[DateOrder, AnyCase] | None = None


class Split(Part):
    """The lists give the file's own names for a part, in place of the usual ones."""

    shorthand = "column"
    column: Text
    train: Names = []
    validation: Names = []
    test: Names = []


class Shift(Part):
    column: Text
    reference: Text
    subject: Text | None = None

    @model_validator(mode="after")
    def _two_sets(self) -> Self:
        if self.subject and fold(self.subject) == fold(self.reference):
            raise ValueError("the subject is the reference itself", "Name the newer set, or leave `subject` out.")
        return self


class Systems(Part):
    column: Text
    ours: Text


class Protocol(Part):
    """What the predictions cannot show, and so only the card can declare."""

    preprocessing_fitted_on: Annotated[Literal["training", "all"], AnyCase] | None = None
    settings_chosen_on: Annotated[Literal["training", "validation", "test"], AnyCase] | None = None
    runs: Annotated[int, Field(ge=1)] | None = None


class File(Part):
    """Another file than the predictions."""

    file: Text | None = None
    sheet: Text | None = None
    encoding: Encoding | None = None


class Rival(File):
    shorthand = "column"
    column: Text | None = None
    id: Id = None
    measures: dict[Text, Text] = {}

    @property
    def has_a_source(self) -> bool:
        settings = "id", "sheet", "encoding", "measures", "score_type", "threshold", "higher_means"
        return any(value for key, value in self if key not in settings)


def _named_for_columns(value: Any) -> Any:
    """A column, or a list of them, stands for rivals of the same names."""
    if isinstance(value, dict) or not all(isinstance(name, str) for name in as_list(value)):
        return value
    return {name: name for name in as_list(value)}


def rivals(kind: type[Rival]) -> BeforeValidator:
    return BeforeValidator(_named_for_columns, json_schema_input_type=GenericAlias(dict, (str, kind)) | list[str])
