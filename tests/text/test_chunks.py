import pytest
from hypothesis import given
from hypothesis import strategies as st

from tweetsent_core.text import chunks
from tweetsent_core.text.chunks import ChunkCache, split_once, taken, walk


@pytest.mark.parametrize("fewest_in_bulk", [1, 1000])
@given(posts=st.lists(st.text("ab ñ\0\t\n\u00a0\u2003\x1c😀", max_size=12), min_size=1, max_size=8))
def test_a_walk_gives_each_chunk_its_own_bytes(fewest_in_bulk, posts):
    expected = "".join("".join(f"<{chunk}>" for chunk in post.split()) + "|" for post in posts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "FEWEST_IN_BULK", fewest_in_bulk)
        assert bytes(walk(posts, ChunkCache(lambda chunk: f"<{chunk}>".encode()), b"|")).decode() == expected


def test_a_chunk_is_worked_out_once_for_small_and_large_batches():
    asked = []
    cache = ChunkCache(lambda chunk: asked.append(chunk) or b"1234")
    for posts in (["one two", "two considerably"], ["considerably three one"] * 5000, ["three"]):
        walk(posts, cache, b"0000")
    assert asked == ["one", "two", "considerably", "three"]


@given(posts=st.lists(st.text("abc \u00a0", max_size=8), min_size=2, max_size=8), data=st.data())
def test_some_of_the_split_posts_are_walked_without_the_chunks_of_the_rest(posts, data):
    rows = data.draw(st.lists(st.integers(0, len(posts) - 1), max_size=6))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "FEWEST_IN_BULK", 2)
        split = split_once(posts)
        for some, expected in ((taken(split, rows), [posts[row] for row in rows]), (split[1:], posts[1:])):
            cache = ChunkCache(lambda chunk: f"<{chunk}>".encode())
            walked = "".join("".join(f"<{chunk}>" for chunk in post.split()) + "|" for post in expected)
            assert list(some) == expected
            assert bytes(walk(some, cache, b"|")).decode() == walked
            assert set(" ".join(cache).split()) == set(" ".join(expected).split())
