import numpy as np
import pytest

from tweetsent_core import InputError, UsageError, load_model, train


def held_out_accuracy(model, sample, start):
    return np.mean(np.array(model.predict(sample.texts[start:]).labels) == sample.labels[start:])


@pytest.mark.parametrize("lang", ["en", "es", "id"])
def test_it_finds_the_language_and_learns(lang, sample_of):
    sample = sample_of(lang)
    model = train(sample.texts[:160], sample.labels[:160])
    assert model.lang == lang
    assert held_out_accuracy(model, sample, 160) > 0.7


def test_two_classes_never_give_the_third(english):
    kept = [row for row in english.rows if row["intended"] != "neutral"]
    model = train([row["text"] for row in kept], [row["intended"] for row in kept], "en", pool=english.texts)
    result = model.predict(english.texts)
    assert set(result.labels) == {"negative", "positive"}
    assert not result.probabilities[:, 1].any()


def test_a_pool_teaches_words_that_no_labelled_post_has():
    texts, labels = ["blim zor", "blim tak", "grod zor", "grod tak"] * 3, ["pos", "pos", "neg", "neg"] * 3
    pool = [f"{words} {number}" for number in range(60) for words in ("blim yupa", "grod naxo")]
    assert train(texts, labels, "xx").predict(["yupa", "naxo"]).probabilities[:, 2] == pytest.approx(
        0.5, abs=0.01
    )
    assert train(texts, labels, "xx", pool=pool).predict(["yupa", "naxo"]).labels == ["positive", "negative"]


def test_a_nested_classifier_is_saved_and_explained_step_by_step(english, tmp_path):
    nested = {"name": "two_step", "opinion": {"name": "vote"}, "polarity": "naive_bayes"}
    model = train(english.texts, english.labels, "en", overrides={"classify": nested})
    model.save(tmp_path / "m")
    again = load_model(tmp_path / "m")
    np.testing.assert_array_equal(
        again.predict(english.texts).probabilities, model.predict(english.texts).probabilities
    )
    assert [part.title for part in again.explain("so rude").linear][-2:] == [
        "opinion step member 3",
        "polarity step",
    ]


def test_what_cannot_be_learned_from_says_why(english, sample_of):
    with pytest.raises(InputError, match="at least two classes"):
        train(["a", "b"], ["pos", "pos"], "en")
    with pytest.raises(InputError, match="2 posts but 1 labels"):
        train(["a", "b"], ["pos"], "en")
    with pytest.raises(UsageError, match="learns nothing"):
        train(["a", "b"], ["pos", "neg"], "en", "rules")
    with pytest.raises(UsageError, match="Choose with `lang`"):
        train(english.texts + sample_of("id").texts, english.labels + sample_of("id").labels)


def test_the_pool_must_be_in_the_labelled_posts_language(english, sample_of):
    with pytest.raises(UsageError, match="the pool in 'es'"):
        train(english.texts, english.labels, pool=sample_of("es").texts)
    with pytest.raises(UsageError, match="44% in a language with no pack"):
        train(english.texts, english.labels, pool=english.texts[:56] + ["Não gostei, demorou muito"] * 44)
