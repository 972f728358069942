"""From a multilabel card's columns to its model and its rivals."""

from evalsheet.arrays import Bools
from evalsheet.card.classes import LabelThresholds, MultilabelCard, MultilabelRival
from evalsheet.data.class_list import in_class_order, places_in
from evalsheet.data.columns import Columns
from evalsheet.data.join import find_rival
from evalsheet.data.labels import spell
from evalsheet.errors import InputError, quote, suggest
from evalsheet.metrics.decisions import Stakes
from evalsheet.models.classifier import EVEN_ODDS, Classifier
from evalsheet.models.model import Models
from evalsheet.models.multilabel import Multilabel


def read_multilabel(card: MultilabelCard, columns: Columns) -> Models[Multilabel]:
    by_label = columns.by_class(card.truth)
    names = [spell(name) for name in by_label]
    truths = [columns.flags(column) for column in in_class_order(columns, by_label, names, "truth")]
    model = _read(card, columns, card.outputs(MultilabelRival(file="own")), names, truths, "")
    rivals = {
        n: _read(card, find_rival(columns, n), card.outputs(r), names, truths, "compare")
        for n, r in card.compare.items()
    }
    return Models(model, None, rivals)


def _read(
    card: MultilabelCard, columns: Columns, outputs: MultilabelRival, names: list[str], truths: list[Bools], key: str
) -> Multilabel:
    scored, said = (
        in_class_order(columns, columns.by_class(named), names, key or own_key) if named else []
        for named, own_key in ((outputs.scores, "scores"), (outputs.prediction, "prediction"))
    )
    columns.settle_decimal(scored)
    score_type = outputs.score_type or card.score_type
    shares_scale = not key or (score_type == card.score_type and score_type != "ranking")
    setting = outputs.threshold or (card.threshold if shares_scale else LabelThresholds())
    own = dict(zip(places_in(names, list(setting.per_label)), setting.per_label.items(), strict=True))
    if -1 in own:
        cause = f"there is no label {quote(own[-1][0])}."
        raise InputError(columns.source.problem((key or "threshold",), cause, suggest(own[-1][0], names)))
    default = setting.value if setting.value is not None or said else EVEN_ODDS.get(score_type)
    labels = []
    for code, truth in enumerate(truths):
        scores = columns.scores(scored[code], score_type) if scored else None
        label = Classifier(
            truth, scores, score_type, None, columns.flags(said[code]) if said else None, Stakes(), card.calibration
        )
        threshold = own[code][1] if code in own else default
        if threshold is not None and score_type == "probability" and not 0 <= threshold <= 1:
            cause, fix = "a threshold on probabilities lies outside 0 to 1.", "Write 30% as 0.3, or set `score_type`."
            raise InputError(columns.source.problem((key or "threshold",), cause, fix))
        labels.append(label if threshold is None or not scored else label.at(threshold))
    return Multilabel(names, labels)
