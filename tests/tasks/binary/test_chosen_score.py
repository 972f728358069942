"""Scores that are the chance of the predicted label, and not of the positive one."""

import pandas as pd
import pytest
from sklearn import metrics as sk
from support import binary, codes, refused, scored

SAID = {"truth": "y", "prediction": "said"}
SCORE = {"truth": "y", "score": "p"}


def as_pycaret_saves(threshold=0.5, centre=-0.7, column="p"):
    frame = scored(centre=centre)
    said = frame[column] >= threshold
    return pd.DataFrame({"y": frame.y, "said": said.astype(int), "p": frame[column].where(said, 1 - frame[column])})


@pytest.mark.parametrize(("threshold", "centre"), [(0.5, -0.7), (0.3, -0.7), (0.8, 1), (0.5, -5)])
def test_the_chance_of_the_predicted_label_stops_the_run_until_the_card_says_what_it_is(threshold, centre):
    frame, plain = as_pycaret_saves(threshold, centre), scored(centre=centre)
    message = refused("binary", frame, **SCORE | SAID)
    assert "column 'p'" in message
    assert "`score_of: predicted`" in message
    results = binary(frame, **SAID, score_of="predicted")
    assert results.value("roc_auc") == pytest.approx(sk.roc_auc_score(plain.y, plain.p))
    assert results.value("brier") == pytest.approx(sk.brier_score_loss(plain.y, plain.p))
    assert binary(frame, **SAID, score_of="positive").value("roc_auc") == pytest.approx(
        sk.roc_auc_score(frame.y, frame.p)
    )


def test_it_is_noticed_without_the_labels_and_in_a_rival():
    assert "`score_of: predicted`" in refused("binary", as_pycaret_saves(), **SCORE)
    assert "column 'old'" in refused("binary", scored().assign(old=as_pycaret_saves().p), **SCORE, compare=["old"])


def test_a_rival_file_like_the_models_is_read_alike(tmp_path):
    as_pycaret_saves(column="old").to_csv(tmp_path / "old.csv", index_label="case")
    frame, rival = as_pycaret_saves().rename_axis("case"), {"old": {"file": tmp_path / "old.csv"}}
    results = binary(frame, **SAID, score_of="predicted", id="case", compare=rival)
    assert results.value("roc_auc", model="old") == pytest.approx(sk.roc_auc_score(scored().y, scored().old))


def test_scores_that_are_all_high_or_inverted_are_not_mistaken_for_it():
    common = scored(centre=2).query("p > 0.5").assign(said=lambda f: f.p >= 0.9)
    assert binary(common, **SAID).value("roc_auc") == pytest.approx(sk.roc_auc_score(common.y, common.p))
    inverted = scored().assign(said=lambda f: f.p >= 0.5, p=lambda f: 1 - f.p)
    assert "inverted_score" in codes(binary(inverted, **SAID))
