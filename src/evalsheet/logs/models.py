"""Whose logs are the model's, and whose are each rival's."""

from typing import NamedTuple

from evalsheet.card.choices import as_yaml
from evalsheet.card.schema import Card, is_reserved
from evalsheet.card.source import CardSource
from evalsheet.errors import InputError, Problem, quote, quote_all, suggest
from evalsheet.logs.finding import FindRuns, Logs, find_logs
from evalsheet.logs.runs import MODEL, Run
from evalsheet.text import fold


class Model(NamedTuple):
    name: str
    """As its logs give it."""
    logs: Logs

    @property
    def runs(self) -> list[Run]:
        return self.logs.models[self.name]


def find_models(logs: Logs, card: Card, source: CardSource, find_runs: FindRuns) -> tuple[Model, dict[str, Model]]:
    names = [_named(logs, name) for name in card.where.get(MODEL, [])] or list(logs.models)
    if card.systems and fold(card.systems.column) != MODEL:
        raise InputError(source.problem(("systems",), "logs name their models in `model`.", "Write `column: model`."))
    if not card.systems and len(names) > 1:
        cause = f"the logs are of several models, {quote_all(names)}, and a report is about one."
        first = as_yaml(names[0])
        fix = (
            f"Add `systems: {{column: model, ours: {first}}}` to make the others its rivals, or "
            f"`where: {{model: {first}}}` to leave them out."
        )
        raise InputError(Problem(logs.name, cause, fix))
    ours = Model(_named(logs, card.systems.ours) if card.systems else names[0], logs)
    systems = {
        f"{name} system" if is_reserved(name) else name: Model(name, logs) for name in names if name != ours.name
    }
    in_files = {name: rival.file for name, rival in card.compare.items() if rival.file}
    for name in (name for name, rival in card.compare.items() if rival.has_a_source and name in systems):
        cause = f"{quote(name)} is a rival under `compare`, and a model in the logs too."
        raise InputError(source.problem(("compare", name), cause, "Rename the one under `compare`."))
    return ours, {name: _rival(name, file, source, find_runs) for name, file in in_files.items()} | systems


def _rival(name: str, file: str, source: CardSource, find_runs: FindRuns) -> Model:
    if not (logs := find_logs(source.folder / file, find_runs)):
        cause = f"the predictions are logs, and {quote(file)} holds none of their kind."
        raise InputError(source.problem(("compare", name), cause, "Name the rival's own log, or its folder of logs."))
    if len(names := list(logs.models)) > 1 and len(names := _matching(logs, name)) != 1:
        cause = f"{quote(file)} holds logs of several models, {quote_all(logs.models)}."
        raise InputError(source.problem(("compare", name), cause, "Give the rival the name of one of them."))
    return Model(names[0], logs)


def _named(logs: Logs, name: str) -> str:
    if len(found := _matching(logs, name)) != 1:
        cause = f"{'several logs are' if found else 'no log is'} of a model {quote(name)}."
        raise InputError(Problem(logs.name, cause, suggest(name, logs.models)))
    return found[0]


def _matching(logs: Logs, name: str) -> list[str]:
    """The provider or the owner may be left off."""
    exact = [model for model in logs.models if model == name]
    return exact or [model for model in logs.models if f"/{fold(model)}".endswith(f"/{fold(name)}")]
