"""How far the judge can be trusted."""

from collections.abc import Iterator

import numpy as np

from evalsheet.report.blocks import Block, Figure, Figures, Heading, Section, Text, lead
from evalsheet.report.figures.canvas import ACCENT, BASELINE, MODEL, TINT, chart, column, finish, ticks
from evalsheet.report.figures.curves import other_lines
from evalsheet.report.figures.grids import grid
from evalsheet.report.sections import Sections
from evalsheet.report.theme import ALERT
from evalsheet.results import Results
from evalsheet.tasks.pairwise.summary import is_one_order
from evalsheet.wording.numbers import percent
from evalsheet.wording.phrases import listing, stated

_VERDICTS = ("The model wins", "A tie", "The model loses")
_BIASES = {"position": ("winner_swapped", "position_bias"), "length": ("lengths", "length_bias")}


def judge(results: Results) -> Section | None:
    if "verdicts" not in results.series:
        return None
    checked = {bias: code for bias, (key, code) in _BIASES.items() if results.card[key]}
    raised = {finding.code for finding in results.findings}
    if swayed := [bias for bias, code in checked.items() if code in raised]:
        conclusion = f"The judge’s verdicts go with the answers’ {listing(swayed)}."
    elif checked:
        conclusion = f"No bias by {' or '.join(checked)} is shown."
    else:
        conclusion = "The judge could not be checked for bias."
    if is_one_order(results):
        conclusion += " It saw one order only, so any liking for a position is in the win rate."
    blocks = [lead(conclusion), *_position(results), *_length(results), *_people(results)]
    return Section("judge", "Can the judge be trusted?", blocks)


def _position(results: Results) -> Iterator[Block]:
    if "position_consistency" not in results.measures:
        return
    text = f"{stated(results, 'position_consistency')} {stated(results, 'first_position_rate')}"
    yield Heading("Position")
    yield Text(
        f"{text} A fair judge would give 100% and 50%. The win rate averages both orders, so a steady lean cancels "
        "in it."
    )
    shares = column(results.series["verdicts"], "share").reshape(3, 3)[::-1, ::-1]
    texts = [[percent(share) if share else "" for share in row] for row in shares]
    svg = grid(
        _VERDICTS,
        _VERDICTS,
        0.9 * np.sqrt(shares),
        texts,
        np.where(np.eye(3), ACCENT, ALERT),
        ("Shown first", "With the model’s answer shown second"),
    )
    caption = "Each box is a share of the pairs. Off the diagonal, swapping the answers changed the verdict."
    yield Figures([Figure("The verdict in each order", svg, caption, text, wide=True)])


def _length(results: Results) -> Iterator[Block]:
    if not (bands := results.series.get("wins_by_length")):
        return
    sentences = [stated(results, "longer_wins_rate")]
    if "verbosity_bias" in results.measures:
        sentences += [
            "Longer answers may really be better, so the human labels are the yardstick.",
            stated(results, "verbosity_bias"),
        ]
    sentences += [stated(results, "length_adjusted_win_rate"), "That also takes away any real merit of saying more."]
    yield Heading("Length")
    yield Text(" ".join(sentences))
    if len(x := (column(bands, "longer") + 1) / 2) > 1:
        axes = chart("The model’s share of the two answers’ length", "Win rate", wide=True, height=2.1)
        axes.fill_between(x, column(bands, "low"), column(bands, "high"), color=TINT, linewidth=0)
        axes.plot(x, column(bands, "win_rate"), marker="o", markersize=3, label="By the judge", clip_on=False, **MODEL)
        other_lines(axes, x, {"By human labels": column(bands, "human")})
        axes.axhline(0.5, label="An even match", **BASELINE)
        axes.set_ylim(0, 1)
        for axis in (axes.xaxis, axes.yaxis):
            ticks(axis, percent=True)
        caption = (
            "Right of 50%, the model’s answer is the longer. A line that rises means that length and winning go "
            "together."
        )
        yield Figures([Figure("Win rate against length", finish(axes), caption, sentences[0], wide=True)])


def _people(results: Results) -> Iterator[Block]:
    if "human_agreement" in results.measures:
        yield Heading("Agreement with the human labels")
        yield Text(" ".join(stated(results, key) for key in ("human_agreement", "kappa", "human_win_rate")))


SECTIONS: Sections = {"judge": judge}
