"""What each key of the card means, from the docstring under it. The manual and the JSON Schema both read these."""

import ast
import inspect
from itertools import pairwise

from evalsheet.card.fields import Part


def descriptions(part: type[Part]) -> dict[str, str]:
    """Pydantic can collect them itself, but would do so on every run."""
    found = {}
    for ancestor in reversed([each for each in part.__mro__ if issubclass(each, Part)]):
        (declaration,) = ast.parse(inspect.getsource(ancestor)).body
        assert isinstance(declaration, ast.ClassDef)
        for pair in pairwise(declaration.body):
            match pair:
                case ast.AnnAssign(ast.Name(key)), ast.Expr(ast.Constant(str(text))) if key in part.model_fields:
                    found[key] = " ".join(text.split())
    return found
