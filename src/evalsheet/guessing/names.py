"""What a column's name says about its role, as evidence from 0 (nothing) to 3 (it leaves no doubt)."""

import re

from evalsheet.guessing.survey import Column

TRUTH = "true truth actual actuals observed groundtruth ytrue ytest"
TRUTH_ALONE = "gold golden obs gt real reference ref expected"
OUTCOME = "y target targets outcome response"
LABEL = "label labels class classes"
EVENT = (
    "bad good default defaulted defaults chargeoff delinquent dpd fraud fraudulent churn churned attrition died death "
    "dead deceased mortality survived readmitted readmission relapse recid malignant diagnosis event fails failed "
    "failure converted clicked click purchased spam"
)
PREDICTION = (
    "pred preds predict predicted prediction predictions hat yhat ypred forecast forecasts fcst estimate estimated "
    "est fitted oof prob proba probs probas probability probabilities logit logits pd"
)
SCORE = "p score scores risk output decision guess confidence conf propensity"
MODEL = (
    "model challenger xgb xgboost lgb lgbm lightgbm catboost gbm rf forest tree logistic logreg glm svm knn mlp nn "
    "ensemble arima ets theta prophet"
)
RIVAL = "old baseline benchmark previous legacy champion incumbent naive dummy"
PERSONAL = "sex gender male female age race ethnicity"
KNOWN_BEFORE = f"{PERSONAL} x smoker prior previous prev past last lag history"
GRADE = (
    "correct pass passed acc accuracy match em reward success solved resolved f1 bleu rouge chrf meteor bertscore ndcg "
    "mrr precision recall faithfulness helpfulness relevancy correctness quality"
)
FAULT = (
    "toxicity toxic latency time seconds ms duration cost error errors err loss wer cer hallucination hallucinated "
    "incorrect wrong harmful unsafe refusal refused jailbreak attack violation bias not"
)
RESIDUAL = "residual residuals resid error err diff ape"
COUNT = "count counts n freq frequency cases"
BOOKKEEPING = "id uuid index idx row fold kfold resample seed epoch weight weights split"
_RUN_TOGETHER = re.compile("pred(?!n|ictor)|prob(?!lem|e)", re.IGNORECASE)
_WHEN = "d day days m month months y yr year years one two next within in at hospital ever ind loan"
_FILLER = "is flag value values ground test val valid binary name num idx id index encoded"


def as_truth(column: Column) -> float:
    if column.is_named(PREDICTION):
        return 0
    if column.is_named(TRUTH):
        # `actual_age` may be the truth of something else than this model predicts.
        return 3 if column.is_named_only(f"{TRUTH} {TRUTH_ALONE} {OUTCOME} {LABEL} {_FILLER}") else 2.5
    # These say nothing inside a longer name, such as `gold_member` or `ticket_class`.
    allowed = _FILLER
    for words, evidence in ((LABEL, 1.5), (OUTCOME, 2), (TRUTH_ALONE, 3)):
        allowed += f" {words}"
        if column.is_named(words) and column.is_named_only(allowed):
            return evidence
    return 0.5 if column.is_named(f"{OUTCOME} label gold") and not column.is_named(SCORE) else 0


def as_output(column: Column) -> float:
    if column.is_named(PREDICTION) or (column.is_probability and _RUN_TOGETHER.search(column.name)):
        return 2
    if column.is_named(TRUTH):
        return 0
    if re.fullmatch(r"p[_@]?\d\d", column.name.lower()):  # A percentile, or the precision at a rank.
        return 1
    plain = f"{SCORE} points scorecard"
    if column.is_named(plain) and column.is_named_only(f"{plain} {MODEL} {RIVAL} {OUTCOME} {LABEL} new v function"):
        return 2
    return 1 if column.is_named(f"{SCORE} {MODEL} {RIVAL}") else 0


def is_event(column: Column) -> bool:
    """`death_30d` is an outcome, but `heart_failure` may be a patient's history."""
    return column.is_named(EVENT) and column.is_named_only(f"{EVENT} {_FILLER} {_WHEN}")


def could_be_truth(column: Column) -> bool:
    return not (column.is_named(PREDICTION) or is_bookkeeping(column))


def is_bookkeeping(column: Column) -> bool:
    """An id, a fold, a date or the like, which is neither a truth nor a prediction."""
    if as_truth(column) > 1 or column.is_named(PREDICTION):
        return False
    return column.is_date or column.is_named(BOOKKEEPING) or column.is_named_only(f"{COUNT} {RESIDUAL} abs")
