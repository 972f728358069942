"""Round numbers for thresholds."""

import pytest

from evalsheet.stats.rounding import roundest


@pytest.mark.parametrize(
    ("above", "at_most", "expected"),
    [(0.171, 0.203, 0.2), (0.2, 0.26, 0.26), (-3, 4, 0), (-1.27, -1.13, -1.2), (612, 687, 680)],
)
def test_roundest(above, at_most, expected):
    assert roundest(above, at_most) == expected
