"""The words that several kinds of classifier share."""

from collections.abc import Iterator
from typing import NamedTuple

from evalsheet.errors import quote_all
from evalsheet.results import Estimate, Results
from evalsheet.results.classifiers import ClassSizes
from evalsheet.wording.harms import wrong_pairs
from evalsheet.wording.names import named
from evalsheet.wording.numbers import show

FEWEST_ROWS = 10
PICKED_FROM_A_TABLE = "A threshold picked from this table would look better here than it is. Check it on other rows."


class Noun(NamedTuple):
    """What a task calls the things in `setup.classes`."""

    singular: str
    plural: str
    pair: str
    """Completes "Given one case …", for the pair of cases that ROC AUC compares."""


def ranking_opening(results: Results, noun: Noun) -> str:
    auc = results.estimate("roc_auc")
    assert auc
    if auc.value is None:
        return f"No {noun.singular} is both present and absent in these rows, so the model’s ranking cannot be judged."
    return f"Given one case {noun.pair}, the model picks the wrong one {wrong_pairs(results, auc)}."


def weakness_metric(results: Results) -> str:
    """What tells a weak class. Recall would miss one that is given too freely, and F1 needs a chosen threshold."""
    return "roc_auc" if results.setup.default_threshold or "micro_f1" not in results.setup.metrics else "f1"


def weakest_first(results: Results) -> list[Estimate]:
    """Of the classes with enough rows to judge."""
    sizes = zip(results.setup.classes, ClassSizes.of(results).rows, strict=True)
    metric = weakness_metric(results)
    found = (results.estimate(metric, at={"class": name}) for name, rows in sizes if rows >= FEWEST_ROWS)
    return sorted(
        (estimate for estimate in found if estimate and estimate.value is not None), key=lambda e: e.value or 0
    )


def weakest_class(results: Results, noun: Noun, subject: str = "The model") -> str:
    ranked = weakest_first(results)
    if len(ranked) < 2 or ranked[0].value == ranked[-1].value:
        return ""
    weakest = ranked[0]
    which = f"the {noun.singular} “{named(str(weakest.at['class']))}”"
    if weakest.metric == "roc_auc":
        share = show(results, weakest, as_share=True).value
        return f"{subject} ranks cases worst for {which}, with {share} of pairs in the right order."
    recall, precision = (results.estimate(key, at=weakest.at) for key in ("recall", "precision"))
    if not (recall and recall.value and precision):
        return f"{subject} is weakest on {which}: it finds none of them."
    found, right = (show(results, each).value for each in (recall, precision))
    return f"{subject} is weakest on {which}: it finds {found} of them, and {right} of its picks are right."


def macro_means(results: Results) -> Iterator[tuple[str, str]]:
    """A row for Methods."""
    classes = results.setup.classes
    if "macro_f1" in results.setup.metrics:
        absent = [name for name in classes if results.value("f1", at={"class": name}) is None]
        skipped = f" Left out, as neither true nor predicted: {quote_all(absent)}." if absent else ""
        size = len(classes)
        covered = f"They cover {size - len(absent):,} of the {size:,} classes." if size > 1 else ""
        yield "Macro means", f"{covered}{skipped} A class that is only true, or only predicted, scores 0."


def average_precision_method(results: Results) -> Iterator[tuple[str, str]]:
    """A row for Methods."""
    if "average_precision" in results.setup.metrics:
        yield "Average precision", "The step sum. The low end of its interval is lowered to allow for its upward bias."
