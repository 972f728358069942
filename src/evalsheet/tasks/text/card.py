"""The keys of a text card."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from evalsheet.card.fields import AnyCase, LabelsPattern, Text, as_list
from evalsheet.card.protocol import Names, Rival
from evalsheet.card.schema import Card, refuse_truth_as_prediction

Kind = Literal["transcript", "translation", "answer"]
Step = Literal["unicode", "case", "tags", "numbers", "punctuation", "articles", "spaces"]
"""The kinds of normalisation, in the order in which they are applied."""
Tokenizer = Literal["13a", "intl", "zh", "char", "none", "ja-mecab", "ko-mecab"]
"""Those of sacreBLEU's that download nothing."""

_CASES = {"transcript": "transcripts", "translation": "translations", "answer": "answers"}
_HUB_TASKS = {
    "transcript": "automatic-speech-recognition",
    "translation": "translation",
    "answer": "question-answering",
}
_OUT_OF_100 = ("bleu", "chrf")
_FRACTIONS = ("wer", "cer", "lenient_error_rate", "insertion_rate", "exact_match", "lenient_match")


class TextCard(Card):
    is_benchmark = True
    is_one_model_to_a_row = True
    blank_drops_row = False
    may_hold_totals = False

    kind: Annotated[Kind, AnyCase]
    """`transcript`, `translation` or `answer`. It decides the metrics."""
    truth: Annotated[Names, Field(min_length=1, max_length=100)]
    """The column of references. [Several](tasks/text.md#several-references) are a list of columns, a pattern such as
    `ref_*`, or `answers.*` for a column of lists."""
    prediction: Text
    """The column of the model's text. A blank is an empty output, which is scored and never left out."""
    normalise: Annotated[list[Annotated[Step, AnyCase]], BeforeValidator(as_list)] = []
    """[What to ignore](tasks/text.md#normalisation) in both: `unicode`, `case`, `tags`, `numbers`, `punctuation`,
    `articles`, `spaces`."""
    tokenize: Annotated[Tokenizer, AnyCase] | None = None
    """How BLEU finds words: `13a`, `intl`, `zh`, `char`, `none`, `ja-mecab` or `ko-mecab`. Without it,
    [the script decides](tasks/text.md#scripts-without-spaces)."""
    empty_references: bool = False
    """A blank truth means that the right output is nothing, as for silence or a question with no answer."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for column in self.truth:
            refuse_truth_as_prediction(column, self.prediction, self.baseline.column)
            refuse_truth_as_prediction(column, *(rival.column for rival in self.compare.values() if not rival.file))
            if column.count("*") > 1:
                raise ValueError(f"{column!r} has more than one *", "Write a pattern such as ref_*.", "truth")
        if self.kind == "transcript" and (len(self.truth) > 1 or "*" in self.truth[0]):
            raise ValueError("an error rate is counted against one reference", "Name one column.", "truth")
        if self.tokenize and self.kind != "translation":
            raise ValueError("`tokenize` is for BLEU, which only translations get", "Remove it.", "tokenize")
        return self

    @model_validator(mode="after")
    def _figures_are_on_their_scale(self) -> Self:
        """Papers print error rates in percent, and some tools give BLEU as a fraction. Either slip passes any gate."""
        for position, gate in enumerate(self.gates):
            _refuse_other_scale(gate.metric, [gate.lowest, gate.highest], "gates", position)
            if gate.metric in _FRACTIONS:
                _refuse_other_scale(gate.metric, [gate.margin], "gates", position)
        usual = {"transcript": "wer", "translation": "bleu", "answer": "exact_match"}[self.kind]
        _refuse_other_scale(self.headline.metric.lower() if self.headline else usual, [self.baseline.value], "baseline")
        return self

    @property
    def reference_columns(self) -> list[str]:
        return [LabelsPattern(column) if "*" in column else column for column in self.truth]

    @property
    def cases(self) -> str:
        return self.unit or _CASES[self.kind]

    @property
    def hub_task(self) -> str:
        return self.hub.task or _HUB_TASKS[self.kind]

    def task_columns(self) -> dict[str | None, str]:
        return {**dict.fromkeys(self.reference_columns, "truth"), self.prediction: "prediction"}

    def rival_columns(self, rival: Rival) -> list[str]:
        return [rival.column or self.prediction]


def _refuse_other_scale(metric: str, figures: list[float | None], *place: str | int) -> None:
    for figure in filter(None, figures):
        if metric in _OUT_OF_100 and 0 < figure < 1:
            raise ValueError(
                f"{metric} runs from 0 to 100, so {figure:g} is nearly nothing", "Write 0.3 as 30.", *place
            )
        if metric in _FRACTIONS and (figure > 1 or (figure == 1 and "match" not in metric)):
            raise ValueError(f"{metric} is a fraction, so {figure:g} means {figure:.0%}", "Write 10% as 0.1.", *place)
