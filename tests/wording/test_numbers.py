import pytest
from support import binary, measured, regression, scored

from evalsheet.results import Difference, Estimate, Gap
from evalsheet.wording.numbers import number, p_value, percent, show

RESULTS = binary(scored())
RESULTS = RESULTS.model_copy(update={"measures": RESULTS.measures | regression(measured()).measures})


@pytest.mark.parametrize(
    ("metric", "numbers", "text"),
    [
        ("recall", (0.7512, 0.7093, 0.7911), ("75%", "71–79%")),
        ("recall", (0.75123, 0.74931, 0.75312), ("75.1%", "74.9–75.3%")),
        ("recall", (0.998, 0.97, 0.9999), ("99.8%", "97–100%")),
        ("recall", (0.0004, 0.0001, 0.03), ("0.04%", "0–3%")),
        ("recall", (1, 0.9962, 1), ("100%", "99.6–100.0%")),
        ("roc_auc", (0.42, 0.34, 0.498), ("0.42", "0.34–0.498")),
        ("roc_auc", (0.8368, 0.8104, 0.8632), ("0.84", "0.81–0.86")),
        ("mcc", (0.05, -0.12, 0.22), ("0.05", "−0.12 to 0.22")),
        ("mae", (23456.7, 22201.0, 24788.0), ("23,500", "22,200–24,800")),
        ("mae", (0.00004213, 0.0000391, 0.0000456), ("0.000042", "0.000039–0.000046")),
        ("mse", (1.452e10, 1.31e10, 1.6e10), ("14.5bn", "13.1bn–16.0bn")),
        ("mse", (4.21e18, 3.9e18, 4.56e18), ("4.21e+18", "3.90e+18 to 4.56e+18")),
    ],
)
def test_a_number_is_rounded_to_what_its_interval_supports(metric, numbers, text):
    value, low, high = numbers
    shown = show(RESULTS, Estimate(metric=metric, value=value, low=low, high=high, n=1))
    assert (shown.value, shown.interval) == text


def test_rounding_never_hides_that_a_difference_excludes_zero():
    difference = Difference(metric="recall", against="baseline", value=0.04, low=0.001, high=0.08, n=1)
    assert show(RESULTS, difference).interval == "+0.1 to +8"


def test_bare_numbers():
    assert [number(x) for x in (0, 2.0, 1234.6, -0.012345, 3e-12)] == ["0", "2", "1,235", "−0.0123", "3.00e−12"]
    assert [percent(x) for x in (0, 0.0042, 0.451, 0.9996, 1)] == ["0%", "0.42%", "45%", "99.96%", "100%"]


def with_records(*records, **setup):
    """Results that hold only these."""
    kinds = {"estimates": Estimate, "differences": Difference, "gaps": Gap}
    tables = {name: [each for each in records if isinstance(each, kind)] for name, kind in kinds.items()}
    return RESULTS.model_copy(update=tables | {"setup": RESULTS.setup.model_copy(update=setup)})


def recall(value, reach, kind=Estimate, **keys):
    return kind(metric="recall", value=value, low=value - reach, high=value + reach, n=1, **keys)


@pytest.mark.parametrize(
    ("ours", "theirs", "reach", "text"),
    [
        (0.712, 0.078, 0.006, ["71%", "8%", "+63 pts"]),
        (0.712, 0.014, 0.006, ["71%", "1.4%", "+70 pts"]),
        (0.0861, 0.1042, 0.01, ["8.6%", "10.4%", "−1.8 pts"]),
        (0.861, 0.832, 0.025, ["86.1%", "83.2%", "+2.9 pts"]),
    ],
)
def test_a_comparison_shares_its_decimals_and_takes_another_if_it_would_mislead(ours, theirs, reach, text):
    gap = recall(ours - theirs, reach, Difference, against="old")
    records = recall(ours, 0.03), recall(theirs, 0.006, model="old"), gap
    results = with_records(*records, rivals={"old": "recall"})
    assert [show(results, each).value.replace("\u00a0", " ") for each in records] == text


def test_groups_and_the_other_rows_share_their_decimals():
    small, large = (
        recall(0.402, 0.05, slice={"g": "a"}, slice_kind="group"),
        recall(0.153, 0.006, slice={"g": "b"}, slice_kind="group"),
    )
    gap = recall(0.249, 0.05, Gap, slice=small.slice, slice_kind="group", rest=recall(0.153, 0.006), flagged=True)
    results = with_records(recall(0.171, 0.006), small, large, gap)
    assert [show(results, each).value for each in (small, large, gap.rest)] == ["40%", "15%", "15%"]
    assert show(results, results.estimate("recall")).value == "17.1%"


def test_p_values_have_even_decimals():
    assert [p_value(p) for p in (0.0004, 0.018, 0.43, 1)] == ["<0.001", "0.018", "0.430", "1.000"]
