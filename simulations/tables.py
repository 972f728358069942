"""The study's figures, as the tables of docs/coverage.md."""

import re
from pathlib import Path

from simulations.coverage import LARGE_AND_INDEPENDENT

PAGE = Path(__file__).parents[1] / "docs/coverage.md"


def rewrite(coverage, training, alarms, conclusions, weak_spots):
    metrics = coverage.assign(metric="`" + coverage.metric.str.split().str[0] + "`")
    tables = {
        "rows": _summary(coverage, "job", "Rows"),
        "metrics": _summary(metrics, "metric", "Metric"),
        "training": _table(["Interval", "Coverage"], zip(training.interval, _percent(training.coverage), strict=True)),
    }
    for name, part in (("false alarms", alarms[~alarms.is_true]), ("detections", alarms[alarms.is_true])):
        rows = zip(part.claim, part.rows, _percent(part.rate), strict=True)
        tables[name] = _table(["Claim", "Rows", "Reports that make it"], rows)
    conclusions = conclusions.assign(job=conclusions.job.str.removeprefix("Conclusions, "))
    is_of_a_task = conclusions.job.str.contains(":")
    tables |= {"tasks": _by_task(conclusions[is_of_a_task]), "traps": _traps(conclusions[~is_of_a_task])}
    tables["sound models"] = _weak_spots(weak_spots[~weak_spots.is_faulty], "reported", "Reports with a weak spot")
    tables["planted faults"] = _weak_spots(weak_spots[weak_spots.is_faulty], "found", "Reports that find it")
    page = PAGE.read_text(encoding="utf-8")
    for name, table in tables.items():
        page = re.sub(rf"(<!-- {name} -->\n).*?(<!-- end -->)", rf"\1\n{table}\n\n\2", page, flags=re.S)
    PAGE.write_text(page, encoding="utf-8")


def _by_task(claims):
    tasks = claims.job.str.split(":").str[0]
    rates = claims.assign(task=tasks).pivot(index="claim", columns="task", values="rate")
    rows = ([claim, *_percent(rates.loc[claim, tasks.unique()])] for claim in claims.claim.unique())
    return _table(["Claim", *tasks.unique()], rows)


def _traps(claims):
    asks = ["" if not share else f" (it stops to ask in {100 * share:.0f})" for share in claims.stopped]
    rates = [rate + note for rate, note in zip(_percent(claims.rate), asks, strict=True)]
    rows = zip(claims.job, claims.claim, rates, claims.datasets.map("{:,}".format), strict=True)
    return _table(["World", "Claim", "Reports that make it", "Of"], rows)


def _weak_spots(worlds, rate, title):
    names = worlds.job.str.removeprefix("Weak spots, ")
    return _table(["World", title, "Of"], zip(names, _percent(worlds[rate]), worlds.datasets.map(str), strict=True))


def _summary(cells, by, title):
    rows = []
    for name, part in cells.groupby(by, sort=False):
        firm, marked = part[part.approximate < 0.5], part[part.approximate >= 0.5]
        widths = firm.width[firm.job.isin(LARGE_AND_INDEPENDENT)].dropna()
        width = f"{widths.mean():.2f} ({widths.max():.2f})" if len(widths) else "–"
        rows.append([name, _spread(firm.coverage), _spread(marked.coverage), width, _spread(part.row_bootstrap)])
    return _table([title, "Unmarked", "Approximate", "Width", "Row bootstrap"], rows)


def _spread(shares):
    """The mean, then the worst."""
    shares = shares.dropna()
    return "{} ({})".format(*_percent([shares.mean(), shares.min()])) if len(shares) else "–"


def _percent(shares):
    return [f"{100 * share:.1f}" for share in shares]


def _table(head, rows):
    return "\n".join("| " + " | ".join(line) + " |" for line in (head, ["---"] * len(head), *rows))
