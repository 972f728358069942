"""The stored card, as a card again."""

import io
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

from evalsheet.results import Results


class _Representer(SafeRepresenter):
    def represent_text(self, text: str) -> Any:
        """Older loaders take a bare no for false, and 1:30 for 90, so all but plain words are quoted."""
        is_plain = text.replace("-", "_").isidentifier() and text.lower() not in ("y", "n", "yes", "no", "on", "off")
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if is_plain else '"')

    def represent_number(self, number: float) -> Any:
        """They also take 1e-05 for text, unless it has a point."""
        text = repr(number)
        return self.represent_scalar("tag:yaml.org,2002:float", text if "." in text else text.replace("e", ".0e"))


_Representer.add_representer(str, _Representer.represent_text)
_Representer.add_representer(float, _Representer.represent_number)


def to_yaml(value: Any) -> str:
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style, yaml.width = False, 4096
    yaml.Representer = _Representer
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(value, text)
    return text.getvalue()


def render_card(results: Results) -> str:
    return to_yaml(_without_blanks(results.card))


def _without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        filled = {key: _without_blanks(item) for key, item in value.items()}
        return {key: item for key, item in filled.items() if item not in (None, [], {})}
    return [_without_blanks(item) for item in value] if isinstance(value, list) else value
