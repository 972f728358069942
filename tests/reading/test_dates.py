import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support import REGRESSION, daily, numbers, refusal, regression, task

from evalsheet import evaluate
from evalsheet.reading.dates import look_like_dates, read_dates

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


@pytest.mark.parametrize("form", ["%d %B %Y", "%B %d, %Y", "%b %d %Y"])
def test_every_month_is_known_by_its_name(form):
    months = pd.date_range("2024-01-01", periods=12, freq="MS")
    ((days, _),) = read_dates(pa.chunked_array([list(months.strftime(form))]), None)
    assert days.tolist() == [month.timestamp() / 86_400 for month in months]


def test_a_second_spelling_in_one_column_is_refused():
    frame = daily(50).assign(day=lambda f: np.where(f.index == 6, "7 Jan 2023", f.day.dt.strftime("%d/%m/%Y")))
    assert "'7 Jan 2023' is not a date like the others" in refusal(REGRESSION | {"time": "day"}, frame)


@pytest.mark.parametrize(("zone", "hours"), [("+02:00", 2), ("-0330", -3.5), (" +01", 1), ("Z", 0)])
def test_a_zone_gives_both_the_instant_and_the_local_time(zone, hours):
    ((utc, local),) = read_dates(pa.chunked_array([["1970-01-10", f"1970-01-11T00:00:00{zone}"]]), None)
    assert local.tolist() == [9, 10]
    assert utc == pytest.approx([9, 10 - hours / 24])


def saved(frame, form, folder):
    if form == "frame":
        return frame
    path = folder / f"predictions.{form}"
    getattr(frame, f"to_{form}")(path, index=False)
    return path


@pytest.mark.parametrize("form", ["frame", "csv", "parquet"])
@pytest.mark.parametrize("zone", ["Europe/London", "Pacific/Auckland", "America/New_York"])
def test_local_midnights_keep_their_month(zone, form, tmp_path):
    months = pd.date_range("2023-01-01", periods=12, freq="MS", tz=zone).repeat(20)
    frame = pd.DataFrame({"t": months, "y": np.arange(240.0), "p": np.arange(240.0) + months.month})
    card = {"name": "Test", "task": "regression", "truth": "y", "prediction": "p", "time": "t"}
    results = evaluate(card, saved(frame, form, tmp_path))
    assert [results.estimate("mae", slice={"t": f"2023-{month:02}"}).value for month in range(1, 13)] == [*range(1, 13)]


def climbing(times):
    """A series that rises by 1 a step, with a gap in its history, and a forecast that is always 1 too low."""
    steps = np.arange(len(times))
    part = np.where(steps < len(times) - 6, "train", "test")
    return pd.DataFrame({"t": times, "y": 100.0 + steps, "p": 99.0 + steps, "part": part}).drop(index=[4, 5])


LONDON = {"tz": "Europe/London", "periods": 60}
SHOP_HOURS = pd.date_range("2024-03-28", "2024-04-04", freq="h", tz="Europe/London")


@pytest.mark.parametrize("form", ["frame", "csv"])
@pytest.mark.parametrize(
    ("times", "season"),
    [
        (pd.date_range("2018-01-01", freq="MS", **LONDON), 12),
        (pd.date_range("2024-03-01", freq="D", **LONDON), 7),
        (pd.date_range("2024-03-30", freq="h", **LONDON), 24),
        (pd.date_range("2024-10-26", freq="h", **LONDON), 24),
        (pd.date_range("2024-10-26 18:00", freq="15min", **LONDON), 4),
        (SHOP_HOURS[SHOP_HOURS.hour.isin(range(9, 17))], 8),
        (pd.date_range("2018-01-01", freq="MS", **LONDON).tz_convert("UTC"), 12),
        (pd.date_range("2024-03-01", freq="D", **LONDON).tz_convert("UTC"), 7),
        (pd.date_range("2024-03-01", periods=60, tz="UTC").tz_convert("Europe/London"), 7),
    ],
    ids=["months", "days", "spring", "autumn", "minutes", "shop hours", "months in UTC", "days in UTC", "UTC days"],
)
def test_a_clock_change_does_not_shift_the_season(times, season, form, tmp_path):
    card = {"name": "Test", "task": "forecast", "truth": "y", "prediction": "p", "time": "t", "split": "part"}
    results = evaluate(card | {"season": season}, saved(climbing(times), form, tmp_path))
    assert results.value("mase") == pytest.approx(1 / season)


def test_plain_dates_in_the_history_meet_local_midnights_in_the_forecasts(tmp_path):
    frame = climbing(pd.date_range("2024-03-01", periods=60, tz="Europe/Berlin"))
    frame.assign(t=frame.t.dt.date).to_csv(tmp_path / "history.csv", index=False)
    keys = {"truth": "y", "prediction": "p", "time": "t", "season": 7, "history": tmp_path / "history.csv"}
    results = task("forecast", frame[-6:], **keys)
    assert (results.value("mase"), results.value("mae", model="baseline")) == pytest.approx((1 / 7, 7))
