import numpy as np
import pandas as pd

from evalsheet.results import Point
from evalsheet.wording.attention import merged
from evalsheet.wording.harms import served_worse
from tests.support import binary


def with_false_alarms(inside, outside):
    """Two groups of 4,000 rows, in which half of the positives are caught."""
    place = np.tile(np.arange(4000), 2)
    is_flagged = (place < np.repeat([inside, outside], 4000)) | (place >= 3750)
    return pd.DataFrame({"g": np.repeat(["a", "b"], 4000), "y": (place >= 3500) * 1, "p": 0.1 + 0.5 * is_flagged})


def about_the_first(results):
    return served_worse(results, next(gap for gap in results.gaps if (gap.metric, gap.slice) == ("fpr", {"g": "a"})))


def test_a_multiple_of_false_alarms_is_given_only_where_there_are_enough_of_them():
    steady, few = (binary(with_false_alarms(300, outside), groups="g", threshold=0.5) for outside in (100, 3))
    assert "raises false alarms 3 times as often" in about_the_first(steady)
    assert "raises more false alarms" in about_the_first(few)


def test_the_default_threshold_is_named_once_for_a_group():
    claims = "flags cases far more often", "raises more false alarms"
    points = (Point(text=f"At the default threshold of 0.5, it {each}.", slice={"g": "a"}) for each in claims)
    assert [point.text for point in merged(points)] == [
        "At the default threshold of 0.5, it flags cases far more often. It also raises more false alarms."
    ]
