"""How far the judge can be trusted."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Figure, Figures, Heading, Section, Text, lead
from evalsheet.report.sections import Sections
from evalsheet.report.sections.additions import Additions
from evalsheet.results import Estimate, Results
from evalsheet.tasks.pairwise.card import PairwiseCard
from evalsheet.tasks.pairwise.charts import verdict_grid, win_rate_by_length
from evalsheet.tasks.pairwise.series import Verdicts, WinsByLength
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import listing, quantity, stated

_OF_THE_JUDGE = (
    "position_consistency", "first_position_rate", "longer_wins_rate", "verbosity_bias", "human_agreement", "kappa",
)  # fmt: skip


def judge(results: Results[PairwiseCard]) -> Section:
    card = results.settings
    biases = (("position", "position_bias", card.winner_swapped), ("length", "length_bias", card.lengths))
    checked = {bias: code for bias, code, columns in biases if columns}
    raised = {finding.code for finding in results.findings}
    if swayed := [bias for bias, code in checked.items() if code in raised]:
        conclusion = f"The judge’s verdicts go with the answers’ {listing(swayed)}."
    elif checked:
        conclusion = f"No bias by {' or '.join(checked)} is shown."
    else:
        conclusion = "The judge could not be checked for bias."
    if card.one_order:
        conclusion += " It saw one order only, so any liking for a position is in the win rate."
    blocks = [lead(conclusion), *_position(results), *_length(results), *_people(results)]
    return Section("judge", "Can the judge be trusted?", blocks)


def _position(results: Results[PairwiseCard]) -> Iterator[Block]:
    if "position_consistency" not in results.measures:
        return
    text = f"{stated(results, 'position_consistency')} {stated(results, 'first_position_rate')}"
    yield Heading("Position")
    yield Text(
        f"{text} A fair judge would give 100% and 50%. The win rate averages both orders, so a steady lean cancels "
        "in it."
    )
    caption = "Each box is a share of the pairs. Off the diagonal, swapping the answers changed the verdict."
    yield Figures([Figure("The verdict in each order", verdict_grid(Verdicts.of(results)), caption, text, wide=True)])


def _length(results: Results[PairwiseCard]) -> Iterator[Block]:
    if not (bands := WinsByLength.find(results)):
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
    if len(bands.longer) > 1:
        caption = (
            "Right of 50%, the model’s answer is the longer. A line that rises means that length and winning go "
            "together."
        )
        yield Figures([Figure("Win rate against length", win_rate_by_length(bands), caption, sentences[0], wide=True)])


def _people(results: Results[PairwiseCard]) -> Iterator[Block]:
    if agreement := results.estimate("human_agreement"):
        yield Heading("Agreement with the human labels")
        yield Text(stated(results, "human_agreement") if agreement.value is None else _agreement(results, agreement))


def _agreement(results: Results[PairwiseCard], agreement: Estimate) -> str:
    labelled = Verdicts.of(results).labelled
    pairs = count(labelled, "pair") if labelled else "pairs"
    sentences = [f"On the {pairs} with a human label, {quantity(results, agreement)} of the judge’s verdicts match it."]
    if (guess := results.estimate("human_agreement", model="baseline")) and guess.rule and guess.value is not None:
        sentences.append(f"For {guess.rule}, that is {quantity(results, guess, bare=True)}.")
    sentences += [
        stated(results, "kappa"),
        "On that scale, 0 is agreement by chance alone and 1 is full agreement.",
        stated(results, "human_win_rate"),
    ]
    return " ".join(sentences)


SECTIONS: Sections = {"judge": judge}
ADDITIONS = Additions(subjects=dict.fromkeys(_OF_THE_JUDGE, "Judge"))
