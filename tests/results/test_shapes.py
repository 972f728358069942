from math import inf, isnan, nan
from typing import ClassVar

import numpy as np
import pytest
from pydantic import ValidationError
from support import ROOT

from evalsheet import load
from evalsheet.results import Column, Estimate, Shape, cite, cited


class Curve(Shape):
    name: ClassVar[str] = "curve"
    x: Column
    area: float | None = None
    labels: list[str] = []


@pytest.fixture(scope="module")
def results():
    return load(ROOT / "tests/formats/1/pump-failure")


def holding(results, series):
    return results.model_copy(update={"series": {series.key: series}})


def test_a_shape_is_stored_as_strict_json_and_read_back(results):
    series = Curve(x=np.array([1, nan, inf]), area=0.5, labels=["a"]).stored("old")
    assert (series.key, series.columns, series.facts) == ("curve/old", {"x": [1, None, None]}, {"area": 0.5})
    back = Curve.of(holding(results, series), "old")
    assert (back.x[0], isnan(back.x[1]), back.area, back.labels) == (1, True, 0.5, ["a"])


def test_a_missing_series_or_a_renamed_column_is_an_error(results):
    assert Curve.find(results) is None
    with pytest.raises(LookupError, match="curve"):
        Curve.of(results)
    renamed = Curve(x=[1]).stored().model_copy(update={"columns": {"y": [1]}})
    with pytest.raises(ValidationError):
        Curve.find(holding(results, renamed))


def test_a_citation_leads_back_to_its_record(results):
    tables = results.estimates, results.differences, results.gaps, results.contrasts, results.shortcuts, results.checks
    records = [*(table[-1] for table in tables), results.series["ranking_curves/version 1"]]
    assert [cited(results, citation) for citation in cite(None, *records)] == records


def test_a_slice_must_say_what_kind_it_is():
    with pytest.raises(ValidationError, match="slice_kind"):
        Estimate(metric="recall", slice={"g": "a"}, value=1, n=1)


def test_a_copy_with_other_estimates_looks_up_its_own(results):
    assert results.estimate("recall")
    assert results.model_copy(update={"estimates": []}).estimate("recall") is None
