import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tweetsent_core.arrays import KeyIndex, word_keys


@given(listed=st.sets(st.text("abñ", max_size=5)), asked=st.lists(st.text("abñ", max_size=5), min_size=1))
def test_words_are_found_by_their_keys(listed, asked):
    words = sorted(listed, key=lambda word: word_keys([word])[0])
    index, places = KeyIndex(word_keys(words)), {word: place for place, word in enumerate(words)}
    for times in (1, 200):
        expected = [places.get(word, len(words)) for word in asked * times]
        np.testing.assert_array_equal(index(word_keys(asked * times)), expected)
