import pytest
from support import binary, measured, regression, scored

from evalsheet.results import Difference, Estimate
from evalsheet.wording.numbers import number, percent, show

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
