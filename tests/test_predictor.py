"""What holds for any text."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetsent_core import Predictor, load_model
from tweetsent_core.workers import Workers

PIECES = [
    "not", "no", "tidak", "good", "malo", "bagus2", "but", "very", "banget", "rip", "off", "GREAT", "sooo",
    "!!", "?", ".", ",", ":)", ":(", "😡", "👍🏿", "🤦🏽‍♀️", "#NotHappy", "@a", "http://a.b/c", "&amp;",
    "𝐛𝐚𝐝", "\u200b", "\xa0", "\x1c", "\0", "\ud83d",
]  # fmt: skip
posts = st.lists(
    st.one_of(st.sampled_from(PIECES), st.just(" "), st.just(" "), st.text(max_size=6)), max_size=25
).map("".join)


@pytest.fixture(
    scope="module", params=[("auto", None), ("id", "rules"), ("es", "optah2012"), ("xx", None)], ids=str
)
def predictor(request):
    return Predictor(*request.param)


@given(posts)
def test_any_text_gets_an_answer_and_valid_spans(predictor, text):
    answer = predictor.explain(text)
    assert (answer.prediction != "") == bool(text.strip() and not predictor.predict([text]).unanswered)
    if answer.prediction:
        assert sum(answer.probabilities.values()) == pytest.approx(1)
    assert all(answer.text[word.start : word.end] == word.text != "" for word in answer.words)
    assert sum(word.score for word in answer.words) == pytest.approx(answer.rule_total)


@given(st.lists(posts, min_size=1, max_size=6))
def test_an_answer_does_not_depend_on_its_batch_or_order(predictor, texts):
    together = predictor.predict(texts).probabilities
    np.testing.assert_array_equal(together, predictor.predict(texts[::-1]).probabilities[::-1])
    np.testing.assert_array_equal(together, np.vstack([predictor.predict([t]).probabilities for t in texts]))


@pytest.fixture(scope="module")
def reloaded(linear_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "m.tweetsent"
    linear_model.save(path)
    return load_model(path)


@given(st.lists(posts, max_size=5))
def test_saving_and_loading_changes_no_answer(linear_model, reloaded, texts):
    np.testing.assert_array_equal(
        linear_model.predict(texts).probabilities, reloaded.predict(texts).probabilities
    )


@settings(max_examples=40)
@given(posts.filter(str.strip))
def test_contributions_add_up_to_the_score_and_the_score_to_the_answer(linear_model, text):
    answer = linear_model.explain(text)
    (linear,) = answer.linear
    np.testing.assert_allclose(
        np.sum([values for _, values in linear.parts], axis=0), linear.scores, atol=1e-3
    )
    shares = np.exp(linear.scores) / np.exp(linear.scores).sum()
    np.testing.assert_allclose(shares, list(answer.probabilities.values()), atol=1e-3)


@pytest.mark.parametrize(
    "unit", ["😡", "a", "ab", "!?.,", ":)", "#a", "not ", "a.", "&amp;", "e\u0301", "a-", "1."]
)
def test_a_very_long_post_gets_an_answer(predictor, unit):
    assert predictor.predict([f"&#{'1' * 5000};"]).labels != [""]
    answer = predictor.predict([unit * (100_000 // len(unit))])
    assert answer.unanswered or answer.probabilities.sum() == pytest.approx(1)


@settings(max_examples=50)
@given(st.lists(posts, min_size=1, max_size=6))
def test_large_batches_are_read_as_small_ones_are(predictor, texts):
    expected = predictor.predict(texts).probabilities
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tweetsent_core.text.vocabulary.FEWEST_IN_BULK", 1)
        np.testing.assert_array_equal(predictor.predict(texts).probabilities, expected)


def test_workers_answer_a_few_posts_in_other_languages_too(sample_of):
    texts = [*sample_of("en").texts[:200], "la comida estaba muy buena", "Das Essen war leider kalt", ""]
    predictor, alone = Predictor(), Predictor()
    with Workers(2) as workers:
        first, second = predictor.in_parts([(texts, None), (texts, ["comida"] * len(texts))], workers)
    assert first.languages[-3:] == ["es", "xx", ""]
    for found, targets in ((first, None), (second, ["comida"])):
        expected = [alone.predict([text], targets).probabilities[0] for text in texts]
        np.testing.assert_array_equal(found.probabilities, expected)
    assert second.names_target.nonzero()[0].tolist() == [200]


@pytest.mark.parametrize("targets", [None, "food", ["food", None, "comida", "tea", "food"]])
def test_a_long_list_is_answered_in_parts(monkeypatch, targets):
    texts, predictor = (
        ["great food", "", "la comida estaba fría", "the tea was awful", "so it goes"],
        Predictor(),
    )
    expected = predictor.predict(texts, targets).columns().items()
    monkeypatch.setattr("tweetsent_core.predictor.POSTS_PER_BATCH", 2)
    assert predictor.predict(texts, targets).columns().items() == expected
