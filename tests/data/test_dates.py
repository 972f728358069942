import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support import REGRESSION, daily, numbers, refusal, regression

from evalsheet.data.dates import look_like_dates, read_dates

SPELLINGS = {
    "2024-03-25": [
        "2024-03-25",
        "2024/3/25",
        "2024.03.25",
        "20240325",
        "25/03/2024",
        "3/25/24",
        "25.03.24",
        "25-Mar-24",
        "25 March 2024",
        "Mar 25, 2024",
        "March 25th 2024",
        "Monday, 25 March 2024",
        "25MAR2024",
        " 2024-3-25 ",
    ],
    "2024-03-25 14:30": [
        "2024-03-25T14:30:00",
        "2024-03-25 14:30",
        "2024-03-25T16:30:00+02:00",
        "2024-03-25T14:30:00.000Z",
        "3/25/2024 2:30 PM",
        "25.03.2024 14:30:00",
    ],
    "2024-03-25 00:15": ["3/25/2024 12:15 am"],
    "2024-04-01": [
        "2024-04",
        "04/2024",
        "Apr 2024",
        "Apr-24",
        "2024 Q2",
        "2024Q2",
        "Q2 2024",
        "2024M04",
        "2024-W14",
        "01.04.2024",
    ],
}


@pytest.mark.parametrize(("meant", "text"), [(meant, text) for meant, texts in SPELLINGS.items() for text in texts])
def test_the_usual_spellings(meant, text):
    assert look_like_dates([text])
    ((days, _),) = read_dates(pa.chunked_array([[text]]), None)
    assert days == pytest.approx([pd.Timestamp(meant).timestamp() / 86_400], abs=1e-6)


@pytest.mark.parametrize("text", ["0.25", "2024.5", "1.2", "12345678", "market 7", "mary", "May", "1-2", "SKU-2024-01"])
def test_other_values_do_not_pass_for_dates(text):
    assert not look_like_dates([text])


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%y", "%d %b %Y", "%Y%m%d"])
def test_a_spelling_changes_no_number(form):
    frame = daily(200)
    spelt = frame.assign(day=frame.day.dt.strftime(form))
    assert numbers(regression(spelt, time="day")) == numbers(regression(frame, time="day"))


@pytest.mark.parametrize("declared", [{"time": "day"}, {}])
def test_dates_that_read_both_ways_stop_the_run_until_the_card_settles_them(declared):
    frame = daily(365).query("day.dt.day <= 12")
    spelt = frame.assign(day=frame.day.dt.strftime("%d/%m/%Y"))
    message = refusal(REGRESSION | declared, spelt)
    assert "'02/01/2023' could be read in more than one order" in message
    assert "order: day_first" in message
    settled = regression(spelt, time={"column": "day", "order": "day_first"})
    assert numbers(settled) == numbers(regression(frame, time="day"))


@pytest.mark.parametrize(
    ("value", "cause"), [("soon", "'soon' is not a date"), ("2023-02-30", "not a date"), ("", "blank")]
)
def test_a_bad_date_is_refused_with_its_row(value, cause):
    frame = daily(50).assign(day=lambda f: np.where(f.index == 6, value, f.day.astype(str)))
    message = refusal(REGRESSION | {"time": "day"}, frame)
    assert "row 7, column 'day'" in message
    assert cause in message


def test_a_month_and_a_day_with_no_year_is_not_taken_for_a_year():
    frame = daily(50).assign(day=lambda f: f.day.dt.strftime("%b %d"))
    assert "'Jan 01' is not a date" in refusal(REGRESSION | {"time": "day"}, frame)


def test_a_two_digit_year_that_may_come_first_is_asked_about():
    frame = daily(200)
    spelt = frame.assign(day=frame.day.dt.strftime("%y/%m/%d"))
    assert "year_first" in refusal(REGRESSION | {"time": "day"}, spelt)
    assert numbers(regression(spelt, time={"column": "day", "order": "year_first"})) == numbers(
        regression(frame, time="day")
    )
