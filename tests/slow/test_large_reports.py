"""Reports with more to say than there is room for."""

import numpy as np
import pytest
from charts import undrawn_html
from pages import assert_page_one_is_whole
from support import COSTS, Page, binary, measured, pdf_pages, regression, scored

from evalsheet.documents.html import render_html

NAME = "<b>_$1 & $2</b>"


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_a_crowded_page_one_still_fits(paper):
    frame = scored(1500).assign(
        g=lambda f: f.g + " a long name" * 4, p=lambda f: f.p.where(f.index % 3 > 0, 0.5) ** 0.5
    )
    gates = [{"metric": "recall", "at_least": bound / 10, "in_each": "g"} for bound in range(3, 10)]
    prose = {"model": "It scores a loan, so that risky ones are reviewed. " * 4, "name": "WIDE MODEL NAME " * 7}
    keys = {
        "threshold": {"value": 0.3, "costs": COSTS},
        "compare": ["old"],
        "report": {"paper": paper, "omit": ["by-group", "glossary", "methods", "thresholds", "calibration", "ranking"]},
    }
    html = undrawn_html(binary(frame, gates=gates, **prose, **keys))
    assert_page_one_is_whole(html, pdf_pages(html))


def test_many_groups_and_rows_do_not_make_a_long_report():
    rng = np.random.default_rng(0)
    frame = measured(100_000).assign(g=rng.integers(200, size=100_000))
    frame["y"] += np.where(frame.g == 177, rng.normal(0, 9, len(frame)), 0)
    html = render_html(regression(frame, groups=["g"]))
    assert "Another 184 are in results.json" in html
    assert '<th scope="row">177</th>' in html
    assert len(html) < 600_000


def test_many_rivals_and_folds_make_a_bounded_report_that_keeps_the_rival_that_wins():
    frame, rng = measured(600).assign(k=np.arange(600) % 30), np.random.default_rng(0)
    rivals = {f"r{number}": frame.p + rng.normal(0, 3, 600) for number in range(40)} | {NAME: frame.y + 0.1}
    html = render_html(regression(frame.assign(**rivals), compare=list(rivals), fold="k"))
    assert f"does worse than “{NAME}”" in Page(html).text
    assert "<b>" not in html
    assert len(html) < 600_000
