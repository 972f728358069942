import re

import numpy as np
import pandas as pd
import pytest
from charts import undrawn_html
from support import COSTS, ROOT, Page, binary, daily, labelled, measured, regression, scored

from evalsheet import Results, evaluate
from evalsheet.documents.html import in_full


@pytest.fixture(scope="module")
def pumps():
    return evaluate(ROOT / "examples/pump-failure/card.yaml")


@pytest.fixture(scope="module")
def html(pumps):
    return undrawn_html(pumps)


def test_a_report_on_time_a_split_and_a_rival_shows_each_and_rebuilds_from_its_json(pumps, html):
    assert undrawn_html(Results.model_validate_json(pumps.model_dump_json())) == html
    text = Page(undrawn_html(in_full(pumps))).text
    for words in (
        "ROC curves, by model", "Rows fixed and rows broken", "Each group, against", "ROC AUC by period",
        "The fair-comparison checklist", "Test minus training", "chosen on the validation rows, for the least cost",
        "Before and after recalibration", "fit is to the 1,296 validation rows", "between and within groups",
        "Brier reliability", "could reach", "Jackknife over time",
    ):  # fmt: skip
        assert words in text


def test_every_finding_links_to_its_evidence(html):
    page = Page(html)
    assert {link[1:] for link in page.attributes("href") if link.startswith("#")} <= set(page.attributes("id"))


def test_the_bands_hold_the_curves(pumps):
    curves, band = pumps.series["ranking_curves"], pumps.series["roc_band"]
    recall = np.interp(band.numbers("x"), curves.numbers("fpr"), curves.numbers("recall"))
    assert (np.array(band.numbers("low")) - 0.01 < recall).all()
    assert (recall < np.array(band.numbers("high")) + 0.01).all()


def test_cross_fitting_is_labelled():
    text = Page(undrawn_html(in_full(binary(scored(), threshold={"target": "cost", "costs": COSTS})))).text
    assert "Before and after recalibration, cross-fitted" in text
    assert "each row judged by a threshold chosen on other rows" in text


def test_an_open_verdict_says_how_many_rows_would_settle_it():
    frame = measured().assign(old=lambda f: f.p + np.random.default_rng(4).normal(0, 0.3, len(f)))
    assert re.search(
        r"would take about [\d,]+ rows to settle", Page(undrawn_html(regression(frame, compare=["old"]))).text
    )


EDGES = {
    "two clusters": lambda: binary(scored(40).assign(c=[1, 2] * 20), cluster="c", compare=["old"], groups=["g"]),
    "one day": lambda: binary(scored(60).assign(day="2024-01-01"), time="day", groups=["g"], compare=["old"]),
    "no positives": lambda: binary(
        scored(60).assign(y=0, c=np.arange(60) % 6), fold="c", compare=["old"], groups=["g"]
    ),
    "perfect": lambda: binary(scored(200).assign(p=lambda f: f.y, day=range(200)), time="day", compare=["old"]),
    "four rows": lambda: binary(scored(4).assign(c=[1, 1, 2, 3]), id="c", run="g", compare=["old"]),
    "labels and scores": lambda: labelled(scored().assign(said=lambda f: f.p > 0.5), compare=["old"], fold="g"),
    "constant errors": lambda: regression(daily().assign(y=lambda f: f.p + 1), time="day", fold="g", compare=["old"]),
    "one training row": lambda: regression(measured(30).assign(s=["train", *["test"] * 29]), split="s"),
    "weighted runs": lambda: binary(
        pd.concat([scored(80).assign(s=1), scored(80, 1).assign(s=2)]), run="s", weight="w"
    ),
}


@pytest.mark.parametrize("name", EDGES)
def test_odd_designs_render_in_whole_sentences(name):
    assert not re.search(
        r"\b(None|nan|inf)\b(?! (was|of|are|is|shares))| \.|\(\)", Page(undrawn_html(EDGES[name]())).text
    )
