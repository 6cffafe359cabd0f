import numpy as np
import pytest

from tweetsent_core import load_model, train
from tweetsent_plugins.features.ngrams import RoleNgrams


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Not very gooood!!!", "NEGATOR INTENSIFIER POSITIVE !"),
        ("slightly awful bus :)", "DIMINISHER NEGATIVE bus POSITIVE"),
        ("by no means awful...", "NEGATOR NEGATIVE ."),
        ("not only buses", "not only buses"),
    ],
)
def test_unigrams_and_bigrams_of_roles(analyzer_of, text, expected):
    words = expected.split()
    pairs = [" ".join(words[i : i + 2]) for i in range(len(words) - 1)]
    assert RoleNgrams().fit(analyzer_of("en", "opal2012")([text])).names() == sorted(words + pairs)


def test_presence_not_counts(analyzer_of):
    read = analyzer_of("es", "opal2012")
    feature = RoleNgrams().fit(read(["excelente", "horrible"]))
    assert feature.names() == ["NEGATIVE", "POSITIVE"]
    assert feature.transform(read(["genial genial", ""])).toarray().tolist() == [[0, 1], [0, 0]]


def test_opal2012_learns_saves_and_explains(english, tmp_path):
    model = train(english.texts[::2], english.labels[::2], "en", "opal2012")
    model.save(tmp_path / "m.tweetsent")
    answers = load_model(tmp_path / "m.tweetsent").predict(english.texts[1::2])
    assert np.array_equal(answers.probabilities, model.predict(english.texts[1::2]).probabilities)
    assert np.mean(np.array(answers.labels) == english.labels[1::2]) > 0.7
    (linear,) = model.explain("a splendid crew").linear
    assert np.argmax(dict(linear.parts)["role_ngrams: POSITIVE"]) == 2
    assert np.sum([values for _, values in linear.parts], axis=0) == pytest.approx(linear.scores, abs=1e-5)
