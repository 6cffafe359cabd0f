import pickle
import random
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tweetsent_core.inputs import ArrowTexts
from tweetsent_core.io.arrays import string_array
from tweetsent_core.text import chain, vocabulary
from tweetsent_core.text.vocabulary import POST_END, Splitter

POSTS = st.lists(st.text("ab ñÿ\0\t\n\u00a0\u2003\u2019\x1c😀", max_size=30), min_size=1, max_size=8)


def written(split):
    return [split.chunks.items[number] for number in split.numbers]


def expected(posts):
    return [chunk for post in posts for chunk in (*post.split(), POST_END)]


@pytest.mark.parametrize("fewest_in_bulk", [1, 1000])
@given(first=POSTS, second=POSTS)
def test_the_numbers_name_each_posts_chunks(fewest_in_bulk, first, second):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vocabulary, "FEWEST_IN_BULK", fewest_in_bulk)
        split = Splitter()
        assert [written(split(first)), written(split(second))] == [expected(first), expected(second)]


@pytest.mark.parametrize("times", [1, 5_000])
def test_a_chunk_keeps_its_number_from_call_to_call(times):
    split = Splitter()
    assert split(["one two", "two considerably"] * times).numbers[:6].tolist() == [1, 2, 0, 2, 3, 0]
    assert split(["considerably three one"] * times).numbers[:4].tolist() == [3, 4, 1, 0]


def test_many_posts_are_split_at_every_space_and_no_other_character():
    letters = [chr(code) for code in range(sys.maxunicode + 1) if code < 0xE000 or code % 97 == 0]
    posts = [f"a{letter}b" for letter in letters]
    assert written(Splitter().as_written(posts)) == expected(posts)


def test_chunks_that_differ_in_one_byte_or_only_in_order_get_their_own_numbers():
    shuffle = random.Random(0).sample
    posts = ["x" * size + end for size in range(40) for end in ("", "y", "\0", "\0\0", "yx")]
    posts += ["".join(shuffle(["aaaaaaaa", "bbbbbbbb", "cccccccc", "a1", "ㅡ"], 4)) for _ in range(300)]
    posts += [f"{number:b}" for number in range(70_000)]
    assert written(Splitter().as_written(posts)) == expected(posts)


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
