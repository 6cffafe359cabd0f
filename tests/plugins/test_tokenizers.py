from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tweetsent_core.errors import UsageError
from tweetsent_core.language import Language
from tweetsent_core.packs.tables import Tables
from tweetsent_core.text.tokens import Kind
from tweetsent_plugins.tokenizers import SpacyTokenizer, TweetTokenizer


@pytest.fixture(scope="module")
def cut(analyzer_of):
    return TweetTokenizer().prepare(analyzer_of("en").language)


def described(cut, chunk):
    return " ".join(f"{Kind.NAMES[kind]}={chunk[start:end]}" for start, end, kind in cut(chunk))


@pytest.mark.parametrize(
    ("chunk", "pieces"),
    [
        ("don't", "word=don't"),
        ("well-made", "word=well-made"),
        ("100pre", "word=100pre"),
        ("u.s.", "word=u.s punctuation=."),
        ("r&b", "word=r&b"),
        ("a.lot", "word=a punctuation=. word=lot"),
        ("10:30", "number=10:30"),
        ("fine?!", "word=fine punctuation=?!"),
        ("(@ana_b)", "punctuation=( mention=@ana_b punctuation=)"),
        ("#one#two", "hashtag=#one hashtag=#two"),
        ("https://example.org/x:(y", "link=https://example.org/x:(y"),
        ("ana@example.org", "link=ana@example.org"),
        ("late:(((", "word=late emoticon=:((("),
        ("xD", "emoticon=xD"),
        ("note:Paris", "word=note punctuation=: word=Paris"),
        ("yes😀😀", "word=yes emoji=😀 emoji=😀"),
        ("👩🏽‍🚀", "emoji=👩🏽‍🚀"),
        ("🇪🇸🇮🇩", "emoji=🇪🇸 emoji=🇮🇩"),
        ("नमस्ते", "word=नमस्ते"),
    ],
)
def test_tweet_pieces(cut, chunk, pieces):
    assert described(cut, chunk) == pieces


@given(st.text("aD3é_'.:/@#&()-!😀\u200d", min_size=1, max_size=30))
def test_pieces_cover_the_chunk_once(cut, chunk):
    pieces = cut(chunk)
    assert (pieces[0][0], pieces[-1][1]) == (0, len(chunk))
    assert all(before[1] == after[0] for before, after in pairwise(pieces))


def test_spacy_splits_words_but_not_links_or_hashtags(analyzer_of):
    pytest.importorskip("spacy")
    cut = SpacyTokenizer().prepare(analyzer_of("en").language)
    assert described(cut, "don't#stop") == "word=do word=n't hashtag=#stop"
    assert described(cut, "www.example.org/a-b") == "link=www.example.org/a-b"


def test_spacy_says_when_it_lacks_the_language():
    pytest.importorskip("spacy")
    with pytest.raises(UsageError, match="no language 'qq'"):
        SpacyTokenizer().prepare(Language(Tables("qq")))


def test_spacy_says_when_its_tokenizer_needs_another_package(monkeypatch):
    def blank(code):
        raise ImportError("Install a dictionary.")

    monkeypatch.setattr(pytest.importorskip("spacy"), "blank", blank)
    with pytest.raises(UsageError, match=r"for 'th' needs another package.*tweet needs none.*a dictionary"):
        SpacyTokenizer().prepare(Language(Tables("th")))


BITS = ["www", "Dog", "://", "com", "uwu", "23", *".,:!?)('s-_@#/xD1é😀\u20e3=<"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(BITS), min_size=1, max_size=7).map("".join))
@example("10:30pm")
def test_a_chunks_parts_give_its_pieces(analyzer_of, cut, chunk):
    *parts, end = analyzer_of("en").chain.parts(f"{chunk}\n")
    assert end == "\n"
    assert " ".join(described(cut, part) for part in parts) == described(cut, chunk)
