import numpy as np
import pandas as pd
import pytest
from charts import plotted
from scipy import stats
from support import Page, codes, refused, task, width

from evalsheet.documents.html import render_html
from evalsheet.tasks.perplexity import sections


def documents(rows=300):
    rng = np.random.default_rng(0)
    tokens = rng.integers(20, 900, rows)
    frame = pd.DataFrame({"tokens": tokens, "bytes": 4 * tokens + 7, "logprob": -tokens * rng.normal(3, 0.3, rows)})
    return frame.assign(old=frame.logprob * 1.05, old_tokens=2 * tokens)


FIT = {"logprob": "logprob", "tokens": "tokens", "bytes": "bytes"}


def test_perplexity_pools_the_tokens_and_its_interval_resamples_documents():
    frame = documents()
    results = task("perplexity", frame, **FIT)
    assert results.value("perplexity") == pytest.approx(np.exp(-frame.logprob.sum() / frame.tokens.sum()))
    assert results.value("bits_per_byte") == pytest.approx(-frame.logprob.sum() / frame.bytes.sum() / np.log(2))
    resampled = stats.bootstrap(
        (frame.logprob, frame.tokens), lambda a, b: np.exp(-a.sum() / b.sum()), paired=True, rng=0, n_resamples=2000
    )
    assert width(results.estimate("perplexity")) == pytest.approx(np.ptp(resampled.confidence_interval), rel=0.1)


def test_an_untrained_language_model_beats_no_default_baseline():
    untrained = documents().assign(logprob=lambda f: -f.tokens * np.log(50257))
    assert task("perplexity", untrained, **FIT).differences == []
    broken = task("perplexity", documents().assign(logprob=lambda f: 10 * f.logprob), **FIT)
    assert broken.value("bits_per_byte", model="baseline") == 8
    assert "no_better_than_baseline" in codes(broken)


def test_other_tokenizers_are_compared_by_bits_per_byte_only():
    rivals = {"same": "old", "other": {"column": "old", "tokens": "old_tokens"}}
    results = task("perplexity", documents(), **FIT, compare=rivals)
    assert results.setup.rivals == {"same": "perplexity", "other": "bits_per_byte"}
    assert results.estimate("perplexity", model="other") is None
    assert results.difference("bits_per_byte", against="other").verdict == "better"
    assert "Add `bytes`" in refused("perplexity", documents(), **FIT | {"bytes": None}, compare=rivals)


def test_a_loss_is_not_taken_for_a_log_probability():
    assert "negate it" in refused("perplexity", documents().assign(logprob=lambda f: -f.logprob), **FIT)


@pytest.mark.parametrize("keys", [{}, {"cluster": "book"}])
def test_a_perplexity_that_dwarfs_the_models_is_clearly_worse(keys):
    frame = {"t": 100, "b": [400, 500, 600, 450, 550] * 4, "lp": [-240, -250, -260, -255] * 5, "book": [*range(10)] * 2}
    results = task("perplexity", frame, logprob="lp", tokens="t", bytes="b", baseline={"value": 256**5}, **keys)
    assert results.difference("perplexity").verdict == "better"


def test_page_one_says_how_far_to_trust_a_benchmark():
    text = Page(render_html(task("perplexity", documents(), **FIT))).text
    page_one = text.split("Contents")[0]
    for words in ("more doubt than a classification metric", "the choice of text", "contamination"):
        assert words in page_one
    assert "fit to this text, and not usefulness" in page_one
    assert not any(word in text for word in ("prompt", "grader"))


@pytest.mark.parametrize(("choices", "is_said"), [(22, True), (200, False)])
def test_beating_a_rival_that_is_worse_than_a_blind_guess_shows_little(choices, is_said):
    results = task("perplexity", documents(2000), **FIT, compare=["old"], baseline={"value": choices})
    assert (results.value("perplexity", model="old") > choices) == is_said
    assert ("does better than “old”, so beating that rival shows little" in results.summary.verdict) == is_said


def test_the_report_says_why_another_tokenizer_has_no_perplexity():
    results = task("perplexity", documents(), **FIT, compare={"other": {"column": "old", "tokens": "old_tokens"}})
    assert "is compared by bits per byte only" in Page(render_html(results)).text


def test_the_chart_plots_each_models_quantiles_over_the_documents():
    frame = documents(1000)
    results = task("perplexity", frame, **FIT, compare=["old"])
    chart = plotted(sections.documents, results)["Bits per byte across the documents"]
    assert chart.labels == ("Share of the documents, the best predicted first", "Bits per byte")
    for name, logprob in (("Model", frame.logprob), ("old", frame.old)):
        shares, bits = chart.line(name)
        assert bits == pytest.approx(np.quantile(-logprob / frame.bytes / np.log(2), shares), rel=0.01)
