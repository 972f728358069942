"""A reader who knows each row's score and groups tries to recover outcomes from results.json by subtraction."""

import itertools

import numpy as np
import pandas as pd
import pytest
from charts import without_drawing
from scipy.special import expit, logit
from support import BINARY, COSTS, Page, binary, daily, measured, numbers, refusal, regression, scored, task

from evalsheet.dataset.overlaps import small_cuts
from evalsheet.documents.html import render_html
from evalsheet.report.figures.canvas import house_style
from evalsheet.report.fonts import fonts_for
from evalsheet.report.theme import palette
from evalsheet.results import POOL
from evalsheet.tasks.binary.sections.ranking import ranking

MIN_GROUP = 10


def text_of(results):
    with without_drawing():
        return Page(render_html(results)).text


def fewest_apart(sets):
    """The fewest rows by which two of these sets differ, or one and another's complement, other than none."""
    sets = np.unique([np.zeros(len(sets[0]), bool), *sets], axis=0).astype(int)
    differing = sets @ (1 - sets).T + (1 - sets) @ sets.T
    differing = np.append(differing, sets.shape[1] - differing)
    return differing[differing > 0].min()


def top(scores, rows):
    return scores.rank(method="first", ascending=False).to_numpy() <= round(rows)


def sets_on_curve(results, frame, model="model", column="p"):
    """A point of the ROC curve says how many rows are flagged, and so which."""
    if not (curve := results.series_of("ranking_curves", model)):
        return []
    sizes = frame.y.sum() * np.array(curve.numbers("recall")) + (1 - frame.y).sum() * np.array(curve.numbers("fpr"))
    return [top(frame[column], size) for size in sizes]


def sets_by_score(results, frame):
    """Every set of the highest scores whose positives the results count."""
    series, scores = results.series, frame.p.to_numpy()
    thresholds = [e.at["threshold"] for e in results.estimates if "threshold" in e.at]
    for name, column in (("threshold_curves", "threshold"), ("score_histogram", "left")):
        thresholds += series[name].numbers(column) if name in series else []
    if "decision_curve" in series:
        risks = series["decision_curve"].numbers("risk")
        thresholds += list(logit(risks) - 1e-12) if results.card["score_type"] == "logit" else risks
    sizes = np.cumsum(series["reliability"].numbers("rows")[::-1]) if "reliability" in series else []
    return [*(scores >= t for t in thresholds), *(top(frame.p, size) for size in sizes), *sets_on_curve(results, frame)]


@pytest.mark.parametrize("rows", [45, 200, 3000])
@pytest.mark.parametrize(
    ("change", "keys"),
    [
        (lambda p: p, {}),
        (lambda p: p.round(2), {"calibration": {"strategy": "uniform"}, "threshold": 0.3}),
        (logit, {"score_type": "logit"}),
        (lambda p: (p * 30).round(), {"score_type": "ranking"}),
        (lambda p: (p**3 * 8).round(), {"score_type": "ranking"}),
    ],
)
def test_no_two_series_cut_the_scores_a_few_rows_apart(rows, change, keys):
    frame = scored(rows, decimals=9).assign(p=lambda f: change(f.p))
    results = binary(frame, **keys)
    assert fewest_apart(sets_by_score(results, frame)) >= MIN_GROUP
    with house_style(fonts_for(""), palette()), without_drawing():
        assert ranking(results).title == "Ranking"


def test_a_larger_min_group_spaces_the_cuts_further():
    frame = scored(2000, decimals=9)
    assert fewest_apart(sets_by_score(binary(frame, min_group=60), frame)) >= 60


def test_swapping_outcomes_inside_a_band_changes_no_curve():
    """So neither where the cuts lie, nor a band around a curve, nor an isotonic step says which rows are positive."""
    frame = scored(200, decimals=9)
    before = binary(frame)
    band = np.sum(sets_by_score(before, frame), axis=0)
    after = binary(frame.assign(y=frame.groupby(band).y.transform(lambda y: np.roll(y, 1))))
    assert after.value("roc_auc") != before.value("roc_auc")
    for name in ("threshold_curves", "ranking_curves", "roc_band", "precision_band", "recalibration/model+isotonic"):
        assert after.series[name] == before.series[name]


def test_recalibrated_bins_hold_the_rows_of_the_models_own():
    series = binary(scored(300, decimals=9)).series
    for name in ("temperature", "platt", "isotonic"):
        observed = series[f"reliability/model+{name}"].numbers("observed")
        assert observed == pytest.approx(series["reliability"].numbers("observed"))


@pytest.mark.parametrize("rows", [600, 6000])
def test_the_banded_isotonic_steps_do_about_as_well_as_those_that_were_scored(rows):
    frame = scored(rows, decimals=9).assign(part=["validation", "test"] * (rows // 2))
    results, test = binary(frame, score="old", split="part"), frame[1::2]
    steps = results.series_of("recalibration", "model+isotonic")
    brier = np.square(np.interp(test.old, steps.numbers("given"), steps.numbers("corrected")) - test.y).mean()
    assert brier == pytest.approx(results.value("brier", model="model+isotonic"), rel=0.02)
    assert not set(np.round(steps.numbers("given"), 9)) & set(frame.old)


@pytest.mark.parametrize("noise", [0, 0.02, 0.2])
def test_a_rival_that_orders_the_rows_much_as_the_model_does_opens_no_gap(noise):
    frame = scored(400, decimals=9)
    frame["old"] = expit(logit(frame.p) + np.random.default_rng(0).normal(1, noise, 400))
    results = binary(frame, compare={"old": "old"})
    flagged = (frame.old >= 0.5).to_numpy()
    assert fewest_apart([*sets_by_score(results, frame), *sets_on_curve(results, frame, "old", "old"), flagged]) >= 10


def test_groups_that_were_cut_from_the_score_are_cuts_too():
    frame = scored(400, decimals=9).assign(g=lambda f: np.digitize(f.p, [0.21, 0.61]))
    sets = [*sets_by_score(binary(frame, groups=["g"]), frame), frame.g > 0, frame.g > 1]
    assert fewest_apart(sets) >= MIN_GROUP


def test_thresholds_that_the_card_asks_for_stay():
    frame = scored(60)
    assert not binary(frame).estimate("recall", at={"threshold": 0.8})
    gated = binary(frame, gates=[{"metric": "recall", "at": {"threshold": 0.8}, "at_least": 0.1}])
    assert gated.gates[0].value == (frame.p[frame.y == 1] >= 0.8).mean()
    assert binary(frame, threshold={"table": [0.49, 0.51]}).estimate("recall", at={"threshold": 0.51})


@pytest.mark.parametrize("rows", [3, 15, 30, 90])
def test_min_group_moves_no_estimate_and_small_reports_still_render(rows):
    for evaluate, frame, keys in ((binary, scored, {"threshold": {"costs": COSTS}}), (regression, measured, {})):
        private, open_ = (evaluate(frame(rows), compare={"old": "old"}, min_group=n, **keys) for n in (10, 1))
        assert {key: value for key, value in numbers(private).items() if key[5] == "{}"} == {
            key: value for key, value in numbers(open_).items() if key[5] == "{}"
        }
        assert "nan" not in text_of(private).split()


def test_a_ranking_score_with_no_room_for_any_cut_still_gets_its_report():
    text = text_of(binary(scored(8), score_type="ranking"))
    assert "too few to draw in parts of 10" in text


def test_a_multiclass_models_confidence_is_cut_in_one_way():
    rng = np.random.default_rng(0)
    chances = pd.DataFrame(rng.dirichlet([0.6] * 3, 200), columns=list("abc"))
    frame = chances.assign(y=[rng.choice(list("abc"), p=row) for row in chances.to_numpy()])
    results, sure = task("multiclass", frame, truth="y", scores={name: name for name in "abc"}), chances.max(axis=1)
    sizes = [200 * share for share in results.series["cutoff_curve"].numbers("answered")]
    sizes += list(np.cumsum(results.series["reliability"].numbers("rows")[::-1]))
    sizes += [(sure >= cutoff).sum() for cutoff in results.series["cutoff_table"].numbers("threshold")]
    assert fewest_apart([top(sure, size) for size in sizes]) >= MIN_GROUP


def test_a_multilabel_models_common_thresholds_keep_apart():
    frame = scored(40).assign(z=lambda f: 1 - f.y)
    results = task("multilabel", frame, truth={"a": "y", "b": "z"}, scores={"a": "p", "b": "old"})
    pooled = np.append(frame.p, frame.old)
    assert fewest_apart([pooled >= t for t in results.series["common_thresholds"].numbers("threshold")]) >= MIN_GROUP


@pytest.mark.parametrize("rows", [25, 90, 400, 5000])
def test_a_regressions_tiles_bars_and_quantiles_each_hold_enough_rows(rows):
    frame = measured(rows)
    frame.loc[0, "y"] = 900
    series = regression(frame, compare={"old": "old"}).series
    for name in series.keys() & {"error_tiles", "predicted_actual", "residuals", "error_histogram"}:
        sizes = np.round(rows * np.array(series[name].numbers("share")))
        assert (sizes.sum(), sizes[sizes > 0].min() >= MIN_GROUP) == (rows, True)
    assert ("error_tiles" in series) == (rows >= 80)
    for name in series.keys() & {"miss_curve", "miss_curve/old", "miss_sizes"}:
        assert np.diff(np.round(rows * np.array([0, *series[name].numbers("share"), 1]))).min() >= MIN_GROUP


def test_the_tiles_lie_where_their_rows_do():
    frame = measured(2000)
    tiles, error = pd.DataFrame(regression(frame).series["error_tiles"].columns), frame.p - frame.y
    inside = [
        (frame.p.between(tile.left, tile.right, "left") & error.between(tile.low, tile.high, "left")).mean()
        for tile in tiles.itertuples()
    ]
    assert inside == pytest.approx(list(tiles.share))


def test_the_spread_of_items_and_of_documents_shows_no_single_one():
    grades = np.repeat([1, 2, 3, 4, 5], [1, 30, 40, 2, 27])
    bars = task("scores", {"s": grades}, score="s").series["item_scores"]
    assert min(bars.numbers("share")) >= 0.1
    documents = {"ll": -np.arange(100.0, 160), "n": 50}
    shares = task("perplexity", documents, logprob="ll", tokens="n").series["by_document"].numbers("share")
    assert np.diff(np.round(60 * np.array([0, *shares, 1]))).min() >= MIN_GROUP


def sites(**sizes):
    return scored(sum(sizes.values())).assign(site=np.repeat(list(sizes), list(sizes.values())))


SHIFT = {"column": "site", "reference": "home"}


def set_sizes(results):
    return {e.slice["site"]: e.n for e in results.estimates if e.metric == "base_rate" and list(e.slice) == ["site"]}


def test_small_shifted_sets_are_pooled_and_not_named():
    results = binary(sites(Annex=4, home=100, Barge=7, town=30), shift=SHIFT, groups=["g"])
    assert set_sizes(results) == {"home": 100, "town": 30, POOL: 11}
    assert min(e.n for e in results.estimates) >= MIN_GROUP
    assert not {"Annex", "Barge"} & set(results.model_dump_json().replace('"', " ").split())


def test_a_pool_that_is_still_too_small_is_not_scored():
    frame = sites(Annex=1, home=100, Barge=2, town=30)
    results = binary(frame, shift=SHIFT)
    assert numbers(results) == numbers(binary(frame[frame.site.isin(["home", "town"])], shift=SHIFT))
    assert "Annex" not in results.model_dump_json()
    assert "too small to show: 3 rows" in results.setup.notes[-1]


def test_a_small_reference_is_refused_and_no_message_names_a_small_set():
    assert "the reference has 3 rows" in refusal(BINARY | {"shift": SHIFT}, sites(home=3, town=50))
    assert "Annex" not in refusal(BINARY | {"shift": SHIFT}, sites(Annex=1, town=50))


@pytest.mark.parametrize("part", ["train", "validation"])
def test_a_tiny_part_is_neither_measured_nor_fitted_to(part):
    frame = measured(61).assign(part=[part] + ["test"] * 60)
    changed = frame.assign(y=[777.0, *frame.y[1:]])
    assert numbers(regression(frame, split="part")) == numbers(regression(changed, split="part"))


@pytest.mark.parametrize("key", ["fold", "run"])
@pytest.mark.parametrize("sizes", [[1, 30], [1, 30, 30, 30], [1, 1, 30, 30], [1, 8, 8, 8, 8]])
def test_the_mean_over_folds_or_runs_does_not_give_away_a_small_one(key, sizes):
    """Trading errors between the small one and a row that it is hidden with moves no value, mean or spread."""
    frame = measured(sum(sizes)).assign(k=np.repeat(range(len(sizes)), sizes))
    traded = frame.assign(k=[frame.k[sizes.count(1)], *frame.k[1:]])
    traded.loc[sizes.count(1), "k"] = 0
    first, second = (regression(each, **{key: "k"}) for each in (frame, traded))
    assert numbers(first, ["value"]) == pytest.approx(numbers(second, ["value"]))
    assert min(e.n for e in first.estimates) >= MIN_GROUP


@pytest.mark.parametrize("id", [None, "case"])
def test_one_case_is_no_better_hidden_for_being_scored_in_many_runs(id):
    once = scored(60).assign(case=range(60), g=["Quixote"] + ["a"] * 24 + ["b"] * 35)
    frame = pd.concat([once.assign(seed=seed, p=once.p * (1 - seed / 1e4)) for seed in range(12)], ignore_index=True)
    results = binary(frame, run="seed", id=id, groups=["g"])
    assert "Quixote" not in results.model_dump_json()
    assert fewest_apart(sets_by_score(results, frame)) >= 12 * MIN_GROUP


def test_small_folds_of_one_size_are_still_averaged():
    frame = measured(40).assign(k=np.arange(40) % 8)
    mean = regression(frame, fold="k").estimate("mae", at={"over": "folds"})
    assert mean.spread == pytest.approx((frame.p - frame.y).abs().groupby(frame.k).mean().std())


def unions(results, frame, metric="mae"):
    """Every set of rows whose total a reader can work out by adding up the named slices of one division."""
    divisions = {}
    for e in results.estimates:
        if e.slice and (e.metric, e.model) == (metric, "model") and POOL not in e.slice.values():
            inside = np.all([frame[name].astype(str).isin(value.split(" to ")) for name, value in e.slice.items()], 0)
            assert inside.sum() == e.n
            divisions.setdefault(tuple(e.slice), []).append(inside)
    return [
        np.any([np.zeros(len(frame), bool), *chosen], 0)
        for named in divisions.values()
        for size in range(len(named) + 1)
        for chosen in itertools.combinations(named, size)
    ]


@pytest.mark.parametrize(
    "second",
    [lambda a: a, lambda a: a == 0, lambda a: a // 2, lambda a: 2 * a + np.arange(len(a)) % 2],
    ids=["the same", "a complement", "a union", "nested"],
)
@pytest.mark.parametrize(
    "keys", [{"groups": ["a", "b"]}, {"groups": ["a"], "fold": "b"}, {"groups": ["b"], "run": "a"}]
)
@pytest.mark.parametrize("strays", [1, 4])
def test_two_divisions_that_differ_by_a_few_rows_do_not_give_them_away(second, keys, strays):
    first = np.arange(240) // 60
    astray = np.where(np.arange(240) < strays, 3, first)
    frame = measured(240).assign(a=first, b=second(astray).astype(int))
    assert fewest_apart(unions(regression(frame, **keys), frame)) >= MIN_GROUP


def test_divisions_that_nest_exactly_or_cross_freely_lose_nothing():
    frame = measured(240).assign(a=np.arange(240) // 20, b=np.arange(240) // 60)
    assert POOL not in regression(frame, groups=["a", "b", "g"]).model_dump_json()


def test_groups_keep_apart_within_a_shifted_set_too():
    frame = sites(home=100, town=100).assign(a=np.arange(200) % 2, b=lambda f: f.a.where(f.index != 151, 0))
    slices = [e.slice for e in binary(frame, shift=SHIFT, groups=["a", "b"]).estimates]
    assert ({"site": "home", "b": "0"} in slices, {"site": "town", "b": "0"} in slices) == (True, False)


def test_a_period_that_nearly_matches_a_group_joins_its_neighbour():
    frame = daily(365).assign(era=lambda f: np.where(f.day < "2023-04-02", "before", "after"))
    names = [slice["day"] for slice in regression(frame, time="day", groups=["era"]).slicings["periods"]]
    assert (len(names), names[2]) == (11, "2023-03 to 2023-04")


def test_the_periods_do_not_leave_one_undated_row_over():
    frame = daily(365)
    frame.loc[100, "day"] = None
    results = regression(frame)
    assert 365 - sum(results.estimate("mae", slice=slice).n for slice in results.slicings["periods"]) >= MIN_GROUP


def test_small_behavioural_tests_and_their_cells_are_pooled():
    rows = [("negation", "plain", "MFT", 40), ("negation", "Quixote", "INV", 1), ("names", "swap", "INV", 30)]
    rows += [("names", "add", "MFT", 25), ("typos", "drop", "INV", 20)]
    frame = pd.DataFrame([row[:3] for row in rows for _ in range(row[3])], columns=["c", "t", "kind"])
    results = task(
        "behaviour", frame.assign(ok=frame.index % 3 > 0), capability="c", test="t", type="kind", passed="ok"
    )
    assert fewest_apart(unions(results, frame, "failure_rate")) >= MIN_GROUP
    assert "Quixote" not in results.model_dump_json()
    assert "5 tests of 3 capabilities" in text_of(results)


@pytest.mark.parametrize("seed", range(40))
def test_a_small_cut_is_found_exactly_when_trying_every_one_finds_it(seed):
    rng = np.random.default_rng(seed)
    # Two blocks, in which no two groups share many rows, and a few rows between them.
    shared = np.kron(np.eye(2, dtype=int), np.ones((3, 3), int)) * rng.integers(4, 10, (6, 6))
    shared[rng.integers(3, size=3), rng.integers(3, 6, size=3)] += rng.integers(0, 8, 3)
    ours, theirs = np.divmod(np.repeat(np.arange(36), shared.ravel()), 6)
    choices = np.array(list(itertools.product([False, True], repeat=6)))
    assert bool(small_cuts(ours, theirs, MIN_GROUP)) == (fewest_apart([*choices[:, ours], *choices[:, theirs]]) < 10)
