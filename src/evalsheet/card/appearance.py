"""How an organisation makes the report its own."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from evalsheet.card.fields import AnyCase, Part, Text, as_list
from evalsheet.errors import quote

Sections = Annotated[list[Annotated[Text, AnyCase]], BeforeValidator(as_list)]
_WRITE_A_COLOUR = 'Write its hex code in quotes, such as "#00695c". Without them, YAML takes the # for a comment.'


class Appearance(Part):
    logo: Text | None = None
    """A PNG, JPEG or SVG file for page one, relative to the card."""
    accent: str = ""
    """A hex colour, in quotes, such as `'#00695c'`."""
    footer: Annotated[Text, Field(max_length=160)] | None = None
    """A line for the foot of every page, of up to 160 characters."""
    marking: Annotated[Text, Field(max_length=40)] | None = None
    """Up to 40 characters for the head of every page, such as `Confidential`."""
    paper: Annotated[Literal["a4", "letter"], AnyCase] = "a4"
    """Or `letter`."""
    sections: Sections = []
    """Only these [sections](customising.md#sections), in this order."""
    omit: Sections = []
    """Every section but these."""
    full: bool = False
    """Also print [the reference tables](customising.md#length) that are otherwise left to the results."""

    @model_validator(mode="wrap")
    @classmethod
    def _accent_is_no_comment(cls, value: Any, validate: Any) -> Any:
        if isinstance(value, dict) and value.get("accent", "") is None:
            raise ValueError("the accent is blank", _WRITE_A_COLOUR, "accent")
        return validate(value)

    @field_validator("accent")
    @classmethod
    def _six_digits(cls, accent: str) -> str:
        digits = accent.strip().removeprefix("#").lower()
        if accent and not re.fullmatch("([0-9a-f]{3}){1,2}", digits):
            raise ValueError(f"{quote(accent)} is not a colour", _WRITE_A_COLOUR)
        if len(digits) == 3:
            digits = "".join(digit + digit for digit in digits)
        return f"#{digits}" if accent else ""

    @field_validator("sections", "omit")
    @classmethod
    def _once_each(cls, names: list[str]) -> list[str]:
        return list(dict.fromkeys(names))

    @model_validator(mode="after")
    def _one_way_to_choose(self) -> Self:
        if self.sections and self.omit:
            raise ValueError("the report has both `sections` and `omit`", "Keep one of them.")
        return self
