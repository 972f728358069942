"""What a model of several classes or labels does, in plain words."""

from evalsheet.results import Estimate, Results
from evalsheet.wording.numbers import show
from evalsheet.wording.phrases import likely

FEWEST_ROWS = 10


def ranking_opening(results: Results, kind: str) -> str:
    auc = results.estimate("roc_auc")
    assert auc
    if auc.value is None:
        return f"No {kind} is both present and absent in these rows, so the model’s ranking cannot be judged."
    pair = "in a class and one outside it" if kind == "class" else "with a label and one without"
    return (
        f"Given one case {pair}, the model puts them in the right order "
        f"{show(results, auc, as_share=True).value} of the time{likely(results, auc, as_share=True)}."
    )


def weakness_metric(results: Results) -> str:
    """What tells a weak class. Recall would blame the model for a threshold that nobody chose."""
    return "roc_auc" if results.setup.default_threshold or "micro_f1" not in results.setup.metrics else "recall"


def weakest_first(results: Results) -> list[Estimate]:
    """Of the classes with enough rows to judge."""
    sizes = zip(results.setup.classes, results.series["class_sizes"].numbers("rows"), strict=True)
    metric = weakness_metric(results)
    found = (results.estimate(metric, at={"class": name}) for name, rows in sizes if rows >= FEWEST_ROWS)
    return sorted(
        (estimate for estimate in found if estimate and estimate.value is not None), key=lambda e: e.value or 0
    )


def weakest_class(results: Results, kind: str, subject: str = "The model") -> str:
    ranked = weakest_first(results)
    if len(ranked) < 2 or ranked[0].value == ranked[-1].value:
        return ""
    name, share = ranked[0].at["class"], show(results, ranked[0], as_share=True).value
    if ranked[0].metric == "roc_auc":
        return f"{subject} ranks cases worst for the {kind} “{name}”, with {share} of pairs in the right order."
    return f"{subject} misses the {kind} “{name}” most often, and finds {share} of those cases."
