import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tweetsent_core.packs.lexicon import Phrases


def longest_first(phrases, words):
    start = 0
    while start < len(words):
        fitting = [phrase for phrase in phrases if tuple(words[start : start + len(phrase)]) == phrase]
        phrase = max(fitting, key=len, default=())
        if phrase:
            yield start, start + len(phrase), phrases[phrase]
        start += len(phrase) or 1


@given(st.lists(st.text("abc", min_size=2, max_size=5), max_size=8), st.text("abcd", max_size=30))
def test_the_longest_phrase_wins_and_none_overlap(listed, words):
    entries = {tuple(phrase): entry for entry, phrase in enumerate(listed, 2)}
    phrases = Phrases(entries)
    found = phrases.find(np.array([*(phrases.numbers.get(word, 0) for word in words), 0], np.int32))
    assert list(zip(*found or (), strict=True)) == list(longest_first(entries, words))
