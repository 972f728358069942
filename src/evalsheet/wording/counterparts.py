"""Where two usual measures give opposite verdicts, neither alone is the whole story."""

from evalsheet.results import Difference, Results
from evalsheet.wording.phrases import lower, rests_on_default
from evalsheet.wording.rivals import figures

_COUNTERPARTS = {
    **dict.fromkeys(("rmse", "mse", "r2"), ("mae",)),
    **dict.fromkeys(("mae", "median_ae", "mape", "smape"), ("rmse",)),
    "mase": ("rmsse",),
    "rmsse": ("mase",),
    "roc_auc": ("average_precision", "brier"),
    "average_precision": ("roc_auc", "brier"),
    "accuracy": ("balanced_accuracy",),
    "balanced_accuracy": ("accuracy",),
    "mcc": ("accuracy",),
    "f1": ("mcc",),
    "micro_f1": ("macro_f1",),
    "macro_f1": ("micro_f1",),
    "mean_score": ("pass_at_k",),
    "pass_at_k": ("mean_score",),
}


def counterpart(results: Results, difference: Difference | None) -> Difference | None:
    """The same comparison by another usual measure, if that gives a clear verdict and a different one."""
    if not difference:
        return None
    for key in _COUNTERPARTS.get(difference.metric, ()):
        other = results.difference(key, against=difference.against, at=difference.at)
        is_said = difference.against == "baseline" and key in results.setup.judged_on
        if not other or is_said or rests_on_default(results, key):
            continue
        if other.verdict not in (None, "cannot tell", difference.verdict):
            return other
    return None


def opposite(results: Results, difference: Difference | None) -> Difference | None:
    return counterpart(results, difference) if difference and difference.verdict in ("better", "worse") else None


def the_other_way(results: Results, difference: Difference) -> str:
    label = lower(results.measures[difference.metric].label)
    return f"But by {label} it is {difference.verdict}. {figures(results, difference)}"
