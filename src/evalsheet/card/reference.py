"""What each key of the card means, from the docstring under it. The manual and the JSON Schema both read these."""

# What `use_attribute_docstrings` runs. As a setting it would read the source on every import of the card's classes.
from pydantic._internal._docs_extraction import extract_docstrings_from_cls

from evalsheet.card.fields import Part


def descriptions(part: type[Part]) -> dict[str, str]:
    found: dict[str, str] = {}
    for ancestor in reversed(part.__mro__):
        if issubclass(ancestor, Part):
            found |= extract_docstrings_from_cls(ancestor, use_inspect=True)
    return {key: " ".join(text.split()) for key, text in found.items() if key in part.model_fields}
