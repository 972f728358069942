"""What a first card says of the models in some logs."""

from evalsheet.guessing.guess import Choice, Keys
from evalsheet.logs.finding import Logs
from evalsheet.logs.runs import MODEL


def model_keys(logs: Logs) -> Keys:
    first, *others = logs.models
    if not others:
        return {"name": first}
    candidates = [{"column": MODEL, "ours": name} for name in logs.models]
    return {"systems": Choice(candidates, "The logs do not show which model is yours. The others become its rivals")}
