import pytest

from tweetsent_core import UsageError, check_experiment, experiment, train

WORDS = {"joy": "blim", "anger": "grod", "sadness": "snuf", "fear": "yeek"}
ROWS = [(f"{word} and {'z' * n}a", label) for label, word in WORDS.items() for n in range(6)]


@pytest.fixture
def moods(write_posts, tmp_path):
    # The last post is mislabelled.
    test = write_posts(tmp_path / "test.csv", [*ROWS[::2], ("grod again", "joy")])
    train_file = write_posts(tmp_path / "train.csv", ROWS)
    return {"lang": "xx", "train": str(train_file), "test": str(test), "classes": list(WORDS)}


def test_own_labels_and_sentiment_share_an_experiment(describe, moods, small_recipe, tmp_path, read_rows):
    backwards = {"classes": list(WORDS)[::-1]}
    train(*zip(*ROWS[1::2], strict=True), "xx", "linear", overrides=backwards).save(tmp_path / "m.tweetsent")
    file = describe(
        systems={
            "small": small_recipe,
            "tuned": small_recipe | {"grid": {"classify.c": [1, 9]}},
            "fixed": {"model": str(tmp_path / "m.tweetsent")},
        },
        studies={"moods": {"data": ["moods"]}, "en": {"data": ["en"], "systems": ["small"]}},
    )
    file["data"]["moods"] = moods
    results = experiment(file, tmp_path / "out", jobs=1)
    right = [row.score for row in results.scores if (row.data, row.metric) == ("moods", "accuracy")]
    assert right == pytest.approx([100 * 12 / 13] * 3)
    joy, *_, positive = read_rows(tmp_path / "out/classes.csv")
    assert (joy["label"], joy["said_joy"], joy["said_anger"], joy["said_positive"]) == ("joy", "3", "1", "")
    assert positive["said_positive"] and not positive["said_joy"]
    assert "| joy (4 posts) | 85.7 | 85.7 | 85.7 |" in (tmp_path / "out/report.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"metrics": ["f1_pn"]}, "f1_pn needs the sentiment labels"),
        ({"systems": {"rules": None}}, "is only for negative"),
    ],
)
def test_what_is_only_for_sentiment_is_refused(describe, moods, keys, message):
    with pytest.raises(UsageError, match=message):
        check_experiment(describe(data={"moods": moods}, **keys))
