"""Make up monthly sales for a chain of stores, forecast a year ahead, and save the forecasts and the history.

No real store is behind any row. One is closed throughout, so that its MASE is undefined.
"""

from pathlib import Path

import numpy as np
import pandas as pd

STORES, HISTORY, AHEAD, SEASON = 60, 48, 12, 12


def make_sales(rng):
    months = np.arange(HISTORY + AHEAD)
    season = 0.2 * np.sin(2 * np.pi * months / SEASON) + 0.3 * (months % SEASON == 11)
    wander = rng.normal(0, 0.012, (STORES, len(months))).cumsum(1) + rng.normal(0.002, 0.004, (STORES, 1)) * months
    sales = np.exp(rng.normal(6, 0.5, (STORES, 1)) + season + wander + rng.normal(0, 0.07, wander.shape)).round()
    sales[-1] = 0
    return sales


def forecast(history):
    """The chain's seasonal pattern, on each store's level in its last year. Also each store's typical miss, in logs."""
    logs = np.log1p(history)
    pattern = (logs - logs.mean(1, keepdims=True)).mean(0).reshape(-1, SEASON).mean(0)
    adjusted = (logs - np.tile(pattern, HISTORY // SEASON))[:, -SEASON:]
    return adjusted.mean(1, keepdims=True) + pattern[:AHEAD], adjusted.std(1, keepdims=True)


def main():
    sales, folder = make_sales(np.random.default_rng(1)), Path(__file__).parent
    stores = [f"Store {number}" for number in range(1, STORES + 1)]
    months = pd.period_range("2020-01", periods=HISTORY + AHEAD, freq="M")
    rows = pd.MultiIndex.from_product([stores, months], names=["store", "month"]).to_frame(index=False)
    rows = rows.assign(sales=sales.ravel().astype(int), kind=np.repeat(["city", "suburb"], len(rows) // 2))
    past = rows.month < months[HISTORY]
    rows[past].drop(columns="kind").to_csv(folder / "history.csv", index=False)
    centre, spread = forecast(sales[:, :HISTORY])
    ends = {
        name: np.expm1(centre + z * spread).clip(0).round().ravel()
        for name, z in (("forecast", 0), ("low", -1.28), ("high", 1.28))
    }
    rows[~past].assign(**ends).to_csv(folder / "predictions.csv", index=False)


if __name__ == "__main__":
    main()
