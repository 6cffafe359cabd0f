import dataclasses
import gc
import pickle

import numpy as np
import pytest

from tweetsent_core import Predictor
from tweetsent_core.text import chain
from tweetsent_core.text.analyzer import Part, load_batch, save_batch
from tweetsent_core.text.negation import negated


def texts_of(batch, post):
    return [word.text for word in batch.words(post)]


def test_handles_and_links_lose_their_identity(analyzer_of):
    batch = analyzer_of("en")(["@someone see https://example.org/x", "", "Fine"])
    assert [texts_of(batch, post) for post in range(3)] == [["<mention>", "see", "<link>"], [], ["fine"]]


def test_a_phrase_or_negation_never_crosses_posts(analyzer_of):
    batch = analyzer_of("en")(["rip", "off", "not", "good"])
    assert "rip off" not in [batch.language.lexicon.terms[entry] for entry in batch.entries]
    assert not negated(batch, -1).any()


def test_negation_stops_at_its_reach_or_at_punctuation(analyzer_of):
    batch = analyzer_of("en")(["never one two three, four"])
    assert negated(batch, 2).nonzero()[0].tolist() == [1, 2]
    assert negated(batch, -1).nonzero()[0].tolist() == [1, 2, 3]


def test_full_caches_are_dropped_without_changing_an_answer(english, monkeypatch):
    expected = Predictor("en").predict(english.texts).probabilities
    monkeypatch.setattr(chain, "MOST_CHUNKS", 50)
    predictor = Predictor("en")
    found = np.vstack([predictor.predict(english.texts[i : i + 20]).probabilities for i in range(0, 420, 20)])
    np.testing.assert_array_equal(found, expected)
    assert len(predictor.model_for("en").analyzer(["hello"]).vocabulary.words) < 300


def test_without_post_steps_keeps_names_and_shares_the_cache():
    analyzer, posts = Predictor("en").model_for("en").analyzer, ["thanks Emily"]
    hidden, plain = texts_of(analyzer(posts), 0), analyzer.without_post_steps()
    assert texts_of(plain(posts), 0) == ["thanks", "emily"] != hidden == texts_of(analyzer(posts), 0)
    assert plain(posts).vocabulary is analyzer(posts).vocabulary
    assert texts_of(pickle.loads(pickle.dumps(plain))(posts), 0) == ["thanks", "emily"]


@pytest.mark.parametrize("is_on", [False, True])
def test_the_garbage_collector_is_left_as_it_was(analyzer_of, is_on):
    (gc.enable if is_on else gc.disable)()
    dataclasses.replace(analyzer_of("en"))(["new words"])
    found = gc.isenabled()
    gc.enable()
    assert found == is_on


def test_stored_batches_join_into_one(analyzer_of, tmp_path):
    analyzer, first, second = analyzer_of("en"), ["SO good", "skip me"], ["not good :("]
    save_batch(analyzer(first), tmp_path / "1")
    save_batch(analyzer(second), tmp_path / "2")
    joined = load_batch(analyzer, [Part(tmp_path / "1", first, np.array([0])), Part(tmp_path / "2", second)])
    assert joined.texts == ["SO good", "not good :("]
    np.testing.assert_array_equal(joined.scored.totals, analyzer(joined.texts).scored.totals)
