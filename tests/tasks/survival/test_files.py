"""Files as people really have them: each gives the right figures, or stops and names the cause."""

from pathlib import Path

import numpy as np
import pytest
from ruamel.yaml import YAML
from support import codes, numbers
from tasks.survival.made_up import followed, stopped, survival

FRAME = followed(200)


@pytest.fixture(scope="module")
def clean():
    return numbers(survival(FRAME))


def coded(censored, event):
    return FRAME.assign(event=np.where(FRAME.event, event, censored))


@pytest.mark.parametrize(
    ("frame", "keys"),
    [
        (coded(1, 2), {"positive": 2}),
        (coded(1, 0), {"censored": 1}),
        (coded("Alive", "Dead"), {}),
        (coded("0:LIVING", "1:DECEASED"), {}),
        (coded(False, True), {}),
        (coded("in remission", "back"), {"positive": "back"}),
        (FRAME.assign(risk=(1 - FRAME.risk).round(2)), {"chance_of": "survival"}),
    ],
)
def test_other_codings_give_the_same_figures(frame, keys, clean):
    assert numbers(survival(frame, **keys)) == pytest.approx(clean)


@pytest.mark.parametrize(
    ("frame", "keys", "words"),
    [
        (coded(1, 2), {}, "`positive: 2`"),
        (FRAME.rename(columns={"event": "CNSR"}), {"status": "CNSR"}, "does not say which is the event"),
        (FRAME.assign(event=FRAME.w - 1), {}, "does not say which is the event"),
        (FRAME.assign(event=FRAME.w - 1), {"positive": 1}, "under `competing`"),
        (coded("dead", "relapse"), {"positive": "relapse"}, "what the status 'dead' means"),
        (coded("alive", "dead"), {"positive": "deda"}, "Did you mean 'dead'"),
        (FRAME.assign(event=0), {}, "no scored row of 'event' has the event"),
        (FRAME.assign(event=FRAME.event.mask(FRAME.index == 3)), {}, "the value is blank"),
        (FRAME.assign(risk=1 - FRAME.risk), {}, "`chance_of: survival`"),
        (FRAME.assign(surv=FRAME.w / 4), {"horizons": {300: "surv"}}, "`chance_of: survival`"),
        (FRAME.assign(old=1 - FRAME.risk), {"compare": ["old"]}, "'old' looks like the chance of going without"),
        (FRAME.assign(lp=-FRAME.risk), {"score": "lp"}, "`higher_means: later`"),
        (FRAME.assign(risk=100 * FRAME.risk), {}, "12% as 0.12"),
        (FRAME, {"horizons": {100: "risk", 300: "early"}}, "a risk only grows"),
        (FRAME, {"horizons": {1826: "risk"}}, "past the end of follow-up"),
        (FRAME, {"horizons": {1: "risk"}}, "another unit"),
        (FRAME, {"horizons": {"5y": "risk"}}, "`horizons` cannot have '5y'"),
        (FRAME, {"horizons": [300]}, "no column of predictions"),
        (FRAME, {"horizons": {100: "early", 300: "risk"}, "gates": ["brier <= 0.2"]}, "at several horizons"),
        (FRAME, {"horizons": [300], "score": "risk", "threshold": 0.2}, "needs risks"),
        (FRAME.assign(days=FRAME.days - 40), {}, "is negative"),
    ],
)
def test_what_the_file_cannot_settle_stops_the_run(frame, keys, words):
    assert words in stopped(frame, **keys)


def test_a_score_is_judged_by_its_order_and_is_flipped_only_when_asked(clean):
    keys, frame = {"score": "lp", "horizons": [300]}, FRAME.assign(lp=-FRAME.risk)
    later, sooner = (survival(frame, higher_means=way, **keys) for way in ("later", "sooner"))
    assert later.setup.metrics == ["c_index", "roc_auc", "observed_risk"]
    assert later.value("roc_auc") == pytest.approx(clean["Estimate", "roc_auc", "model", "", "{}", "{}", "value"])
    assert sooner.value("c_index") == pytest.approx(1 - later.value("c_index"))
    assert codes(sooner)[0] == "inverted_score"


def test_durations_of_zero_are_kept_and_noted():
    frame = FRAME.assign(days=FRAME.days.mask(FRAME.index < 10, 0))
    results, later = survival(frame), survival(frame[10:]).value("observed_risk")
    assert 1 - results.value("observed_risk") == pytest.approx((1 - frame.event[:10].sum() / 200) * (1 - later))
    assert "The duration is 0 on 10 rows" in results.setup.notes[0]


def test_censoring_that_differs_by_group_stops_the_run_until_it_is_allowed_for():
    rng, is_late = np.random.default_rng(0), np.arange(4000) % 2 == 0
    rates = np.where(is_late, 1 / 200, 1 / 2000)
    event, left = rng.exponential(1 / rates), np.where(is_late, rng.exponential(150, 4000), 500)
    frame = {"days": np.minimum(event, left), "event": event <= left, "risk": -np.expm1(-300 * rates), "late": is_late}
    assert "`censoring_by: late`" in stopped(frame, groups=["late"])
    assert "`censoring_by: risk`" in stopped(frame)
    allowed, pooled = (survival(frame, censoring_by=by).estimate("observed_expected") for by in ("late", "none"))
    assert pooled.high < allowed.low < 1 < allowed.high


def test_a_rival_in_another_file_must_agree_on_the_durations(tmp_path):
    frame, keys = FRAME.assign(id=FRAME.index), {"id": "id", "compare": {"b": {"file": str(tmp_path / "b.csv")}}}
    frame.assign(risk=frame.old)[::-1].to_csv(tmp_path / "b.csv", index=False)
    assert survival(frame, **keys).difference("c_index", against="b").verdict == "better"
    frame.assign(days=frame.days + 1).to_csv(tmp_path / "b.csv", index=False)
    assert "is not the truth that the predictions give" in stopped(frame, **keys)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"time": FRAME.days, "event": FRAME.event, "risk": FRAME.risk}, {"score": "risk"}),
        ({"os_days": FRAME.days, "os_status": FRAME.event, "risk_1y": FRAME.risk}, {"horizons": {365: "risk_1y"}}),
        ({"days": FRAME.days, "dead": FRAME.event, "surv_300": 1 - FRAME.risk}, {"chance_of": "survival"}),
        ({"time": FRAME.days, "status": FRAME.event + 1, "lp": FRAME.risk}, {"positive": {"choose": [2, 1]}}),
        ({"duration": FRAME.days, "status": FRAME.w, "y_true": FRAME.event, "prob": FRAME.risk}, {"task": "binary"}),
    ],
)
def test_init_knows_a_duration_beside_a_status(columns, expected, command):
    FRAME[[]].assign(**columns).to_csv("rows.csv", index=False)
    command("init", "rows.csv")
    assert ({"task": "survival"} | expected).items() <= YAML(typ="safe").load(Path("card.yaml")).items()


def test_a_previous_report_is_compared_only_on_what_does_not_depend_on_another_horizon(tmp_path):
    survival(followed(200, seed=1), horizons={100: "early"}).write(tmp_path, ["json"])
    results = survival(FRAME, previous=str(tmp_path / "results.json"))
    assert {each.metric for each in results.differences if each.against == "previous"} == {"c_index"}
