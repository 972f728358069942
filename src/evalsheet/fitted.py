"""From a fitted scikit-learn estimator to a card's keys, and the columns that they name.

This adapter names the tasks, as it maps scikit-learn's kinds of estimator to them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.base import is_classifier, is_regressor  # type: ignore[import-untyped]

from evalsheet.card.fields import as_list
from evalsheet.errors import InputError, Problem, quote_all
from evalsheet.reading.labels import YES, meaning, spell
from evalsheet.reading.numbers import BLANKS

Array = NDArray[Any]
Keys = dict[str, Any]
OWN_KEYS = ("predictions", "truth", "score", "scores", "prediction")


class Outputs(NamedTuple):
    keys: Keys
    columns: dict[str, Any]


def predict(estimator: Any, features: Any, y: Any, given: Keys) -> Outputs:
    """The whole card, with the `given` keys, and the whole table, with any named columns of the features."""
    if taken := [key for key in OWN_KEYS if key in given]:
        raise _refusal(f"{quote_all(taken)} would replace what the estimator and `y` give.", "Leave it out.")
    if not (hasattr(estimator, "get_params") and (is_classifier(estimator) or is_regressor(estimator))):
        cause = f"a {type(estimator).__name__} is not a classifier or a regressor."
        raise _refusal(cause, "Pass the fitted estimator, then X, then y. For any other model, use `evaluate`.")
    truth, said = _dense(y), _dense(estimator.predict(features))
    if truth.shape != said.shape:
        cause = f"`y` has the shape {truth.shape}, and the predictions for `X` have {said.shape}."
        raise _refusal(cause, "Pass one truth for each row of `X`, in the form that the estimator was fitted on.")
    if truth.ndim > 1 and (is_regressor(estimator) or not np.isin(said, (0, 1)).all()):
        cause = f"it predicts {truth.shape[1]} targets, and a report is of one, or of yes-or-no labels."
        raise _refusal(cause, "Pass each target's truth and predictions to `evaluate`.")
    if truth.ndim > 1:
        own = _multilabel(estimator, features, truth, said, list(getattr(y, "columns", range(truth.shape[1]))))
    else:
        own = _single(estimator, features, truth, said, given)
    return Outputs({"name": _name(estimator)} | own.keys | given, _named_columns(features) | own.columns)


def _single(estimator: Any, features: Any, truth: Array, said: Array, given: Keys) -> Outputs:
    if is_regressor(estimator):
        scores = Outputs({"task": "regression"}, {})
    elif len(estimator.classes_) == 2 and given.get("task", "binary") == "binary":
        scores = _binary(estimator, features, given.get("positive"))
    else:
        scores = _multiclass(estimator, features, truth, said, as_list(given.get("ignore", [])))
    # `predict` makes the decisions, since the estimator may have a threshold of its own.
    keys = scores.keys | {"truth": "y_true", "prediction": "y_pred"}
    return Outputs(keys, scores.columns | {"y_true": truth, "y_pred": said})


def _binary(estimator: Any, features: Any, positive: object) -> Outputs:
    classes = [meaning(str(label)) for label in estimator.classes_]
    keys: Keys = {"task": "binary"} | ({"positive": YES} if set(classes) == {"-1", YES} else {})
    scores, score_type = _scores(estimator, features)
    if scores is None:
        return Outputs(keys, {})
    # A positive label that is missing or unknown is refused later, with the labels that there are.
    is_first = classes[0] == (YES if positive is None else meaning(str(positive)))
    return Outputs(keys | {"score": "y_score", "score_type": score_type}, {"y_score": scores[:, 0 if is_first else 1]})


def _multiclass(estimator: Any, features: Any, truth: Array, said: Array, ignored: list[Any]) -> Outputs:
    scores, score_type = _scores(estimator, features)
    if scores is None or (score_type == "ranking" and not _is_one_for_each_class(scores, estimator.classes_, said)):
        return Outputs({"task": "multiclass"}, {})
    by_class = {spell(str(label)): column for label, column in zip(estimator.classes_, scores.T, strict=True)}
    present = {spell(str(label)) for label in set(truth.tolist())} - {spell(str(value)) for value in ignored}
    if not present.isdisjoint(by_class):
        # The model gives no chance to a class that it never saw.
        never = np.full(len(truth), 0 if score_type == "probability" else scores.min() - 1)
        by_class |= {label: never for label in sorted(present - set(by_class)) if label.casefold() not in BLANKS}
    names = {label: f"y_score_{place}" for place, label in enumerate(by_class)}
    keys = {"task": "multiclass", "scores": names, "score_type": score_type}
    return Outputs(keys, {names[label]: column for label, column in by_class.items()})


def _is_one_for_each_class(scores: Array, classes: Array, said: Array) -> bool:
    """A one-versus-one decision function has a column for each pair, and three classes make three pairs."""
    return scores.shape[1] == len(classes) and bool(np.mean(classes[scores.argmax(1)] == said) > 0.8)


def _multilabel(estimator: Any, features: Any, truth: Array, said: Array, labels: list[Any]) -> Outputs:
    matrices, keys = {"truth": truth, "prediction": said}, {"task": "multilabel"}
    if hasattr(estimator, "predict_proba"):
        chances = estimator.predict_proba(features)
        if isinstance(chances, list):  # One table for each label, with no column for a value that it never had.
            tables = zip(chances, estimator.classes_, strict=True)
            chances = np.column_stack([table[:, classes == 1].sum(1) for table, classes in tables])
        matrices["scores"] = _dense(chances)
    elif hasattr(estimator, "decision_function"):
        matrices["scores"], keys["score_type"] = _dense(estimator.decision_function(features)), "ranking"
    names = {key: {str(label): f"y_{key}_{place}" for place, label in enumerate(labels)} for key in matrices}
    columns = {
        name: column for key in matrices for name, column in zip(names[key].values(), matrices[key].T, strict=True)
    }
    return Outputs({**keys, **names}, columns)


def _scores(estimator: Any, features: Any) -> tuple[Array | None, str]:
    """A column for each class, if it has scores at all, and their type."""
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(features)), "probability"
    if not hasattr(estimator, "decision_function"):
        return None, ""
    margins = np.asarray(estimator.decision_function(features))
    return margins if margins.ndim > 1 else np.column_stack([-margins, margins]), "ranking"


def _dense(values: Any) -> Array:
    array = np.asarray(values.toarray() if hasattr(values, "toarray") else values)
    return array[:, 0] if array.shape[1:] == (1,) else array


def _named_columns(features: Any) -> dict[str, Any]:
    """Those of a DataFrame, and the named levels of a pandas index."""
    levels = filter(None, getattr(getattr(features, "index", None), "names", []))
    columns = {name: features.index.get_level_values(name) for name in levels}
    return columns | {str(name): features[name] for name in getattr(features, "columns", [])}


def _name(estimator: Any) -> str:
    """That of the model itself, inside any search or pipeline."""
    if hasattr(estimator, "best_estimator_"):
        return _name(estimator.best_estimator_)
    return _name(estimator.steps[-1][1]) if hasattr(estimator, "steps") else type(estimator).__name__


def _refusal(cause: str, fix: str) -> InputError:
    return InputError(Problem("from_estimator", cause, fix))
