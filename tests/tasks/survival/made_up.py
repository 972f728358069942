"""Made-up follow-up, and short ways to evaluate it."""

import numpy as np
import pandas as pd
from support import refused, task

KEYS = {"duration": "days", "status": "event", "horizons": {300: "risk"}}


def followed(rows=400, seed=0, step=1):
    """A true model `risk` for day 300, its `early` risk for day 100, a weaker one `old`, groups and whole weights."""
    rng = np.random.default_rng(seed)
    log_rate = rng.normal(-6.3, 1, rows)
    event, left = (np.ceil(t / step) * step for t in (rng.exponential(np.exp(-log_rate)), rng.uniform(30, 900, rows)))
    risks = {"risk": (300, log_rate), "early": (100, log_rate), "old": (300, log_rate + rng.normal(0, 1.5, rows))}
    columns = {name: (-np.expm1(-time * np.exp(rate))).round(2) for name, (time, rate) in risks.items()}
    frame = pd.DataFrame({"days": np.minimum(event, left), "event": (event <= left).astype(int), **columns})
    return frame.assign(g=rng.choice(["a", "b"], rows), w=rng.integers(1, 4, rows))


def survival(frame, **keys):
    return task("survival", frame, **KEYS | keys)


def stopped(frame, **keys):
    return refused("survival", frame, **KEYS | keys)
