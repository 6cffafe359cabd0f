from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tweetsent_core import Plugin, TextNormalizer, explain, load_recipe, predict, train
from tweetsent_core.registry import registry
from tweetsent_core.testing import assert_strategy_ok
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.post_normalizer import PostNormalizer

JOINED = ["normalize.phrases=true"]


@pytest.fixture(scope="module")
def joining():
    return load_recipe("rules", "en", JOINED).analyzer


def written(batch):
    return [batch.texts[post][start:end] for post, (start, end) in zip(batch.post, batch.spans, strict=True)]


def test_every_token_knows_its_span(analyzer_of):
    batch = analyzer_of("en")(["Sooo  GOOD, thx", "", "tea&amp;cake #BestDay"])
    assert written(batch) == [
        "Sooo",
        "GOOD",
        ",",
        "thx",
        "",
        "",
        "tea",
        "&amp;",
        "cake",
        *["#BestDay"] * 2,
        "",
    ]


def test_a_joined_phrase_spans_its_words_also_in_a_selection(joining):
    batch = joining(["fine", "what a RIP  off!"])
    assert batch.joined() == ["fine", "what a rip_off !"]
    assert written(batch.select(np.array([1]))) == ["what", "a", "RIP  off", "!", ""]


def test_normalize_and_explain_show_a_post_normalizer():
    normalizer = TextNormalizer("en", overrides=JOINED)
    assert normalizer.normalize(["@Zuvira Rip off"]) == ["@Zuvira rip_off"]
    piece = normalizer.trace("a Rip off")[1]
    assert (piece.original, piece.normalized, piece.steps) == ("Rip off", "rip_off", ("lowercase", "phrases"))
    (word,) = explain("a rip off", "en", "rules", overrides=JOINED).words
    assert (word.text, word.entry, word.normalizers) == ("rip off", "rip off", ["phrases"])


def test_a_model_learns_from_joined_phrases(english):
    texts, labels = [*english.texts, *["a rip off"] * 3], [*english.labels, *["negative"] * 3]
    model = train(texts, labels, "en", overrides=[*JOINED, "features.word_ngrams.longest=1"])
    assert "rip_off" in model.features["words"].names()
    assert predict(["total rip off"], model=model).labels == ["negative"]


@given(
    st.lists(st.lists(st.sampled_from(["rip", "off", "not", "only", "#RipOff", "&lt;3", "é"])), min_size=1)
)
def test_spans_lie_in_their_post_in_order(joining, posts):
    batch = joining([" ".join(words) for words in posts])
    for post, text in enumerate(batch.texts):
        starts, ends = batch.spans[batch.post == post].T
        assert (np.diff(starts) >= 0).all() and (starts <= ends).all() and ends[-1] == len(text)


@dataclass
class LosesSpans(PostNormalizer):
    """Drops each post's first word behind the batch's back."""

    def prepare_posts(self, language):
        def drop(batch):
            kept = np.ones(len(batch.ids), bool)
            kept[batch.starts[batch.starts < batch.ends]] = False
            return Batch(batch.analyzer, batch.vocabulary, batch.texts, batch.ids[kept], batch.flags[kept])

        return drop


def test_the_contract_check_wants_spans_kept(monkeypatch):
    assert_strategy_ok("normalizer", "phrases", lang="en", posts=["what a rip off"])
    monkeypatch.setattr(registry(), "_entries", dict(registry()._entries))
    registry().add([Plugin("normalizer", "loses_spans", LosesSpans)], "test")
    with pytest.raises(AssertionError, match="keep its span"):
        assert_strategy_ok("normalizer", "loses_spans")
