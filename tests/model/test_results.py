"""Answers as a notebook uses them."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import tweetsent

TEXTS = ["I love it", None, "odio este hotel", "Das Essen war leider kalt", "the Zuvira crew was rude"]
LABELS = ["positive", "", "negative", "", "negative"]


@pytest.mark.parametrize("targets", [None, "Zuvira"])
def test_one_post_gets_the_answer_that_it_has_among_many(targets):
    many = tweetsent.predict(TEXTS, targets=targets)
    alone = [tweetsent.predict(text, targets=targets) for text in TEXTS]
    assert alone == list(many) == [many[place] for place in np.arange(-len(TEXTS), 0)]
    assert [answer.label for answer in alone] == many.labels
    assert [bool(answer.probabilities) for answer in alone] == list(map(bool, many.labels))


@pytest.mark.parametrize("dtype", [object, "string"])
def test_apply_gives_an_answer_for_each_cell(dtype):
    assert [answer.label for answer in pd.Series(TEXTS, dtype=dtype).apply(tweetsent.predict)] == LABELS


def test_a_record_an_arrow_value_and_a_model_take_one_post_too(linear_model):
    assert tweetsent.predict({"id": 1, "text": "I love it"}) == tweetsent.predict(pa.scalar("I love it"))
    assert linear_model.predict("so good") == linear_model.predict(["so good"])[0]
    assert tweetsent.normalize("sooo good", "en") == tweetsent.normalize(["sooo good"], "en")[0] == "so good"


def test_slices_masks_and_frames_keep_the_index(linear_model):
    posts = pd.Series(TEXTS, index=pd.Index([9, 7, 7, 1, 0], name="id"))
    answers = tweetsent.predict(posts, targets=["Zuvira"] * 5)
    frame = answers.to_pandas()
    assert frame.index.identical(posts.index)
    assert frame["prediction"].tolist() == LABELS
    for places in (slice(1, None, 2), slice(0), [4, 0], [], (frame["prediction"] == "negative").to_numpy()):
        pd.testing.assert_frame_equal(answers[places].to_pandas(), frame.iloc[places], check_dtype=False)
    assert answers[frame["names_target"]].labels == ["negative"]
    assert linear_model.predict(posts).to_pandas().index.identical(posts.index)
    with pytest.raises(IndexError, match="no place 5 among 5 posts"):
        answers[5]
    with pytest.raises(tweetsent.UsageError, match="to_pandas"):
        answers["prediction"]


@pytest.mark.parametrize("count", [0, 5])
def test_a_polars_frame_has_real_types_and_nulls(count):
    frame = tweetsent.predict(pl.Series(TEXTS[:count], dtype=pl.String)).to_polars()
    assert frame.dtypes == [pl.String, pl.Float64, pl.Float64, pl.Float64, pl.String]
    assert frame["prediction"].to_list() == LABELS[:count]
    assert frame["p_neutral"].null_count() == LABELS[:count].count("")


def test_plain_labels_are_measured_as_their_predictions_are(english):
    answers = tweetsent.predict([*english.texts, ""], "en")
    gold = [*english.labels, "positive"]
    expected = vars(tweetsent.evaluate(answers, gold)) | {
        "polarity_accuracy": None,
        "calibration_error": None,
    }
    for said in (answers.labels, pd.Series(list(answers)), (label.upper()[:3] for label in answers.labels)):
        assert vars(tweetsent.evaluate(said, gold)) == expected


@pytest.mark.parametrize(
    ("said", "gold", "mapping", "classes"),
    [
        (["Joy", "neutral", "joy"], ["joy", "joy", None], None, ["joy", "neutral"]),
        ([0, 1], [0.0, 0.0], None, ["0", "1"]),
        ([0, 1], ["joy", "joy"], {0: "joy", 1: "anger"}, ["anger", "joy"]),
        (["neg", "pos"], [0, 0], {0: "negative"}, ["negative", "neutral", "positive"]),
    ],
)
def test_plain_labels_may_be_of_any_classes(said, gold, mapping, classes):
    result = tweetsent.evaluate(said, gold, mapping)
    assert (list(result.classes), result.posts, result.accuracy) == (classes, 2, 50)


@pytest.mark.parametrize(
    ("said", "gold", "message"),
    [
        (["a good day", "a bad day"], ["positive", "negative"], "not clear: a bad day"),
        (["positive", "negative"], [1, 0], r"mapping=\{"),
        ([0, 1], ["joy", "anger"], "not the same classes"),
        (["positive"], ["positive", "negative"], "1 posts but 2 labels"),
        ([], [], "nothing to evaluate"),
        (pd.Series(["pos", "neg"]), pd.Series(["pos", "neg"])[::-1], "two orders"),
    ],
)
def test_labels_that_cannot_be_compared_are_refused(said, gold, message):
    with pytest.raises(tweetsent.InputError, match=message):
        tweetsent.evaluate(said, gold)


def test_evaluate_leaves_out_the_posts_that_taught_the_model(english, run_cli, tmp_path):
    columns = "--label-column", "intended"
    run_cli("train", english.path, "--lang", "en", "--recipe", "linear", "-o", "my.tweetsent", *columns)
    refused = run_cli("evaluate", english.path, "-m", "my.tweetsent", *columns, code=3)
    assert "learned from these posts" in refused.stderr
    (tmp_path / "empty.csv").write_text("text,intended\n,positive\n")
    refused = run_cli("evaluate", english.path, "empty.csv", "-m", "my.tweetsent", *columns, code=3)
    assert "learned from these posts" in refused.stderr
    (tmp_path / "new.csv").write_text("text,intended\nwhat a lovely trip,positive\nawful food,negative\n")
    done = run_cli("evaluate", english.path, "new.csv", "-m", "my.tweetsent", "--json", *columns)
    assert "learned from 420 of" in done.stderr and json.loads(done.stdout)["posts"] == 2
    assert json.loads(done.stdout)["left_out"] == 0
    assert "learned from" not in run_cli("evaluate", english.path, "-l", "en", "-m", "rules", *columns).stderr
