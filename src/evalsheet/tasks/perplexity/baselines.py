"""The baseline of a language model: a uniform guess."""

from collections.abc import Callable
from dataclasses import replace
from math import log

from evalsheet.estimators.estimator import Scorecard
from evalsheet.predictions.protocol import Baseline, Baselines, fixed_baselines
from evalsheet.tasks.perplexity.metrics import BITS_PER_BYTE, PERPLEXITY
from evalsheet.tasks.perplexity.predictions import PerplexityPredictions
from evalsheet.wording.numbers import setting


def blind_guess(
    model: PerplexityPredictions, scored: Scorecard, choices: float | None
) -> Callable[[Scorecard], Baselines]:
    """Guessing each token among so many choices.

    A token spans several bytes, so even an untrained model beats guessing each byte. That is therefore the baseline
    only of a model that fails to.
    """
    if choices is not None and model.tokens is not None:
        rule, fixed = f"a blind guess among {setting(choices)} tokens", {PERPLEXITY: choices}
        guesser = replace(model, surprise=model.tokens * log(choices))
    elif model.bytes is not None and scored[BITS_PER_BYTE].value(BITS_PER_BYTE) >= 8:
        rule, fixed = "guessing each byte at random", {BITS_PER_BYTE: 8.0}
        guesser = replace(model, surprise=model.bytes * log(256))
    else:
        return lambda _: {}

    def baselines(scorecard: Scorecard) -> Baselines:
        guessed = guesser.on(scorecard[PERPLEXITY].rows)
        found = {metric: Baseline(rule, estimator) for metric, estimator in guessed.items()}
        return found | fixed_baselines(scorecard, rule, fixed)

    return baselines
