from tweetsent_core import bootstrap
from tweetsent_core.inputs import as_texts


def test_half_an_emoji_is_replaced_and_two_halves_are_joined():
    assert as_texts(["a\ud83d b", "\ud83d" + "\ude00", "é"]) == ["a\ufffd b", "😀", "é"]


def test_half_an_emoji_in_an_author_stops_nothing(english):
    texts = english.texts[:60]
    result = bootstrap(texts, "en", "lexicon-em", authors=["ann\ud83d"] * len(texts))
    assert result.corpus.num_rows > 0
