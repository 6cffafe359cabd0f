"""Finds the posts whose letters a model can't read, once it has been chosen for them."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import chain, compress, count
from operator import not_

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.indexes import KeyIndex, word_keys
from tweetsent_core.packs.dependencies import wordfreq_codes, wordfreq_list
from tweetsent_core.packs.writing import ARABIC_MARKS, HANGUL, UNSPACED, scripts_of
from tweetsent_core.text.chunks import SplitTexts
from tweetsent_core.text.language_evidence import (
    EMOJI,
    OTHER_SCRIPT,
    SHORT_WORD,
    plain_post,
    unstretched,
    words_of,
)
from tweetsent_core.text.numbered import PerItem
from tweetsent_core.text.word_lists import WordLists

FACE = re.compile(rf"{EMOJI}|[:;=][-']?[)(DP](?!\w)")
# Shares of a post's letters. A list in another script also holds many words of its neighbours.
LEAST_LISTED, LEAST_LISTED_OTHER_SCRIPT = 0.4, 0.55
COMMONEST_ZIPF = 6.0
# wordfreq lists these scripts' words in smaller pieces than spaces give, so their letters are looked up.
BY_LETTER = UNSPACED | {HANGUL}
VOWEL_MARKS = re.compile(f"{ARABIC_MARKS}|[\u0591-\u05c7\u0307]")


def _has_other_script(chunks: Sequence[str]) -> Bools:
    marked = np.zeros(len(chunks), bool)
    for place in compress(count(), map(not_, map(str.isascii, chunks))):
        marked[place] = bool(OTHER_SCRIPT.search(chunks[place]))
    return marked


_OTHER_SCRIPT = PerItem(_has_other_script)


def in_other_scripts(posts: SplitTexts, own: Collection[str]) -> list[int]:
    """The rows of the posts whose letters are mostly in scripts that are neither Latin nor `own`."""
    places = posts.chunks.values(_OTHER_SCRIPT).take(posts.numbers).nonzero()[0]
    if not len(places):
        return []
    rows = np.unique(posts.bounds().searchsorted(places, "right") - 1).tolist()

    def is_other(post: str) -> bool:
        sides = (
            len(word) * (1 if scripts_of(word).difference(own) else -1) for word in words_of(plain_post(post))
        )
        return sum(sides) > 0

    return list(compress(rows, map(is_other, posts.taken(rows))))


def words_to_read(post: str, lists: WordLists | None) -> list[str]:
    """A post's words without its names. Beside an emoji, hashtags, likely names and one word are let pass."""
    words = [word for word in words_of(plain_post(post)) if len(word) > 1 or not word.isascii()]
    if lists:
        words = list(compress(words, ~lists.is_name[lists.columns(w.lstrip("#").lower() for w in words)]))
    unlike_names = sum(not (word.istitle() or word[0] == "#") for word in words)
    is_slight = unlike_names <= 1 and not OTHER_SCRIPT.search("".join(words))
    return [] if is_slight and FACE.search(post) else words


def fit_languages(posts: Sequence[list[str]], codes: Collection[str]) -> Bools:
    """Whether each post, given as its words, is in one of these languages of wordfreq's.

    That language must list most of its words, and fit it about as well as any other of wordfreq's.
    """
    pieces = [list(_pieces(words)) for words in posts]
    sizes = np.array(list(map(len, pieces)))
    starts, (written, is_needed) = sizes.cumsum() - sizes, zip(*chain.from_iterable(pieces), strict=True)
    scripts = np.array([min(scripts_of(piece), default="") for piece in written])
    lengths, must_fit = np.array(list(map(len, written))), np.array(is_needed)
    keys = word_keys(written), word_keys(unstretched("\n".join(written)).split("\n"))
    best = np.zeros((2, len(posts)))
    for code in wordfreq_codes():
        if not (is_own := np.isin(scripts, list(_scripts(code)))).any():
            continue
        index, zipfs = _frequencies(code)
        found = np.maximum(*(zipfs[index(each)] for each in keys)) * is_own
        listed = np.add.reduceat(lengths * (found > 0), starts)
        unlisted = np.add.reduceat(lengths * (found == 0) * must_fit, starts)
        least = LEAST_LISTED if "" in _scripts(code) else LEAST_LISTED_OTHER_SCRIPT
        side = best[int(code in codes)]
        np.maximum(side, np.add.reduceat(found, starts) * (listed >= least * (listed + unlisted)), out=side)
    # Close languages share most words, so the other must be ahead by a word's worth.
    fits: Bools = (best[1] > 0) & (best[1] + COMMONEST_ZIPF / 2 > best[0])
    return fits


def _pieces(words: list[str]) -> Iterator[tuple[str, bool]]:
    """What to look up, and whether it must be listed: a name or a hashtag need not be."""
    # Short words fit any language, so they count only if there are no others.
    for place, word in enumerate([w for w in words if len(w) > SHORT_WORD or not w.isascii()] or words):
        form = max(VOWEL_MARKS.sub("", word.lstrip("#").casefold()).split("'"), key=len)
        for piece in form if scripts_of(form) & BY_LETTER else [form]:
            yield piece, word[0] != "#" and (place == 0 or not word.istitle())


@cache
def _scripts(code: str) -> set[str]:
    """ "" stands for Latin."""
    return scripts_of("".join(wordfreq_list(code, COMMONEST_ZIPF)[0])) or {""}


@cache
def _frequencies(code: str) -> tuple[KeyIndex, Floats]:
    words, zipfs = wordfreq_list(code)
    if _scripts(code) & BY_LETTER:
        words, zipfs = list("".join(words)), zipfs.repeat(list(map(len, words)))
    keys: Ints
    keys, first = np.unique(word_keys(words), return_index=True)
    return KeyIndex(keys), np.append(zipfs[first], 0)
