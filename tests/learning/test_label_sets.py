import numpy as np
import pytest

from tweetsent_core import (
    InputError,
    Predictor,
    UsageError,
    bootstrap,
    evaluate,
    load_model,
    load_recipe,
    monitor,
    train,
)
from tweetsent_core.annotation.label_column import parse_labels
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.workflows.bootstrap import bootstrap_files

WORDS = {"joy": "blim", "anger": "grod", "sadness": "snuf", "fear": "yeek", "pride": "taad"}
CLASSES = {"classes": list(WORDS)}
TEXTS = [f"{word} and {other}" for word in WORDS.values() for other in ("zor", "tak", "mip")]
UNSEEN = [f"{other} or {word}" for word in WORDS.values() for other in ("vex", "lum", "pra")]
GOLD = [label for label in WORDS for _ in range(3)]
POOL = [f"{word} {word}o {number}" for number in range(10) for word in WORDS.values()]


@pytest.fixture(scope="module")
def model():
    return train(TEXTS, [label.upper() for label in GOLD], "xx", overrides=CLASSES)


def test_a_saved_model_predicts_explains_and_is_measured_in_its_own_labels(model, tmp_path):
    model.save(tmp_path / "m.tweetsent")
    again = load_model(tmp_path / "m.tweetsent")
    said = Predictor(model=again).predict([*UNSEEN, ""])
    assert said.labels == [*GOLD, ""]
    assert list(said.columns()) == ["prediction", *(f"p_{label}" for label in WORDS), "prediction_lang"]
    assert list(again.explain("grod").probabilities) == list(WORDS)
    result = evaluate(said, [*GOLD[:-1], "joy", "joy"])
    assert (result.posts, result.left_out, result.f1_pn, result.confusion["joy"]["pride"]) == (15, 1, None, 1)
    assert result.accuracy == pytest.approx(100 * 14 / 15)


def test_a_class_with_no_posts_keeps_its_column_when_a_pool_is_used():
    said = train(TEXTS[3:], GOLD[3:], "xx", pool=POOL, overrides=CLASSES).predict(UNSEEN[3:])
    assert said.labels == GOLD[3:]
    assert not said.probabilities[:, 0].any()


def test_labels_typed_in_a_results_folder_come_back(tmp_path, read_rows):
    rows = [f"{text},{label}" for text, label in zip(TEXTS + POOL, GOLD + [""] * len(POOL), strict=True)]
    (tmp_path / "pool.csv").write_text("\n".join(["text,label", *rows]))
    arguments, corpus = (
        ([tmp_path / "pool.csv"], tmp_path / "out", "xx", "linear"),
        tmp_path / "out/corpus.csv",
    )
    bootstrap_files(*arguments, overrides=CLASSES, jobs=1)
    lines = corpus.read_text(encoding="utf-8").splitlines()
    corpus.write_text("\n".join([*lines[:-1], lines[-1].replace("pride", "Fear")]), encoding="utf-8")
    bootstrap_files(*arguments, overrides=CLASSES, jobs=1)
    assert [(row["text"], row["label"]) for row in read_rows(tmp_path / "out/labelled.csv")] == [
        (POOL[-1], "fear")
    ]
    with pytest.raises(UsageError, match="labels for other classes: fear"):
        bootstrap_files(*arguments, jobs=1)


def test_a_starting_model_may_have_the_classes_in_another_order(model, tmp_path):
    model.save(tmp_path / "m.tweetsent")
    overrides = {"classes": list(WORDS)[::-1], "start_from": str(tmp_path / "m.tweetsent")}
    assert bootstrap(POOL, "xx", "linear", overrides=overrides, jobs=1).model.predict(UNSEEN).labels == GOLD


@pytest.mark.parametrize(
    ("recipe", "more", "message"),
    [
        ("rules", {}, "no 'classify' step is only for negative"),
        ("lexicon-em", {}, "seed: .* is only for"),
        (
            "linear",
            {"classify": {"name": "vote", "members": ["two_step"]}},
            "classify: 'two_step' is only for",
        ),
        ("linear", {"classes": ["joy", "Joy"]}, "differ in more than letter case"),
    ],
)
def test_what_cannot_work_is_refused_when_the_recipe_is_read(recipe, more, message):
    with pytest.raises(UsageError, match=message):
        load_recipe(recipe, "en", CLASSES | more)


def test_models_with_different_labels_cannot_share_a_file(model):
    with pytest.raises(UsageError, match="same classes"):
        Predictor(model=[model, "rules"])


def test_the_monitor_refuses_other_labels(model):
    with pytest.raises(UsageError, match="monitor needs a model whose classes are negative"):
        monitor(TEXTS, model=model)


def test_only_the_sentiment_labels_have_other_spellings():
    labels = LabelSet.of(["none", "n", "1"])
    assert parse_labels(["None", "NONE", "N", 1.0, "nan"], None, labels).tolist() == [0, 0, 1, 2, -1]
    with pytest.raises(InputError, match="not clear: pos"):
        parse_labels(["pos"], None, labels)


def test_only_sentiment_ties_go_to_the_middle():
    rows = np.array([[0.4, 0.2, 0.4], [0.5, 0, 0.5], [np.nan] * 3])
    assert LabelSet.of(["positive", "negative"]) is LABELS
    assert LABELS.most_likely(rows).tolist() == [1, 0, -1]
    assert LabelSet("abc").most_likely(rows).tolist() == [0, 0, -1]


def test_only_classes_of_ones_own_get_the_encoder_by_default(model, linear_model):
    assert "meaning" in model.features
    assert "meaning" not in linear_model.features
    assert "meaning" not in train(TEXTS, GOLD, "xx", "linear", overrides=CLASSES).features


def test_many_unknown_labels_get_a_message_with_many_classes():
    with pytest.raises(InputError, match="not clear: a, b, c, d, e"):
        parse_labels(list("abcde"), None, LabelSet(WORDS))
