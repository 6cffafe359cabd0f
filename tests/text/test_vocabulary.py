import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tweetsent_core.inputs import ArrowTexts
from tweetsent_core.io.arrays import string_array
from tweetsent_core.text import chain, vocabulary
from tweetsent_core.text.coder import Memo
from tweetsent_core.text.vocabulary import POST_END, Splitter

POSTS = st.lists(st.text("ab ñ\0\t\n\u00a0\u2003\x1c😀", max_size=12), min_size=1, max_size=8)


def written(split):
    return list(filter(None, map(split.chunks.items.__getitem__, split.numbers)))


def expected(posts):
    return [chunk for post in posts for chunk in (*post.split(), POST_END)]


@pytest.mark.parametrize("fewest_in_bulk", [1, 1000])
@given(first=POSTS, second=POSTS)
def test_the_numbers_name_each_posts_chunks(fewest_in_bulk, first, second):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vocabulary, "FEWEST_IN_BULK", fewest_in_bulk)
        split = Splitter()
        assert [written(split(first)), written(split(second))] == [expected(first), expected(second)]


def test_a_chunk_keeps_its_number_in_small_and_large_batches():
    split = Splitter()
    assert split(["one two", "two considerably"]).numbers.tolist() == [1, 2, 0, 2, 3, 0]
    assert split(["considerably three one"] * 5000).numbers[:4].tolist() == [3, 4, 1, 0]
    assert split(["three"]).numbers.tolist() == [4, 0]


def test_a_splitter_starts_again_when_it_has_met_too_many(monkeypatch):
    monkeypatch.setattr(chain, "MOST_CHUNKS", 3)
    split = Splitter()
    earlier, later = split(["a b c d"]), split(["d"])
    assert later.chunks.items == [POST_END, "d"]
    assert written(earlier) == expected(["a b c d"])


@given(posts=POSTS, is_arrow=st.booleans(), data=st.data())
def test_some_of_the_split_posts_keep_their_chunks(posts, is_arrow, data):
    rows = data.draw(st.lists(st.integers(0, len(posts) - 1), max_size=6))
    split = Splitter()(ArrowTexts(string_array(posts)) if is_arrow else posts)
    for some, texts in ((split.taken(rows), [posts[row] for row in rows]), (split[1:], posts[1:])):
        assert (list(some), written(some)) == (texts, expected(texts))
        assert pickle.loads(pickle.dumps(some)) == texts


@given(st.lists(st.lists(st.text("abc", max_size=2))))
def test_each_key_is_worked_out_once(calls):
    asked = []
    upper = Memo(lambda keys: asked.extend(keys) or map(str.upper, keys), {})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tweetsent_core.text.coder.KEYS_AT_ONCE", 3)
        for keys in calls:
            assert upper(keys) == [key.upper() for key in keys]
    assert asked == list(dict.fromkeys(key for keys in calls for key in keys))
    assert len(upper) == len(asked)
