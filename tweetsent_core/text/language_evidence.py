"""Adds up what each post's words say for each language."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain, compress, count, repeat
from operator import not_

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.inputs import unescaped
from tweetsent_core.packs.writing import HAN, KANA, VARIANT, Writing, plain_letter, scripts_of, unspaced_run
from tweetsent_core.text.chunks import POST_END, SplitTexts
from tweetsent_core.text.numbered import PerItem
from tweetsent_core.text.word_lists import POINTS, WordLists

# A language's evidence is the sum of its words' Zipf frequencies, in hundredths, so these are on that scale.
UNKNOWN_WORD = 150
UNLISTED_LANGUAGE_WORD = 240
OTHER_ALPHABET_WORD = 700
RIVAL_UNLISTED = 300
# A word that a pack doesn't list, in a script that it has.
OWN_SCRIPT_WORD = 260
# Text without spaces is weighed letter by letter: for its script, and for being in the pack's words.
UNSPACED_LETTER, LISTED_LETTER = 200, 50
# Where kana are used, they come at least this often.
MOST_WITHOUT_KANA = 7
POSTS_AT_ONCE = 2_000

NOT_WORDS = r"https?://\S*|www\.\S*|@\w+|(?<!\S)(?:RT|\[\w+\]|[:;=xX]-?[DPp]+)(?!\S)"
# A capital after a small letter starts another word. What is no word is found as "", and so is the end.
WORDS = re.compile(rf"{NOT_WORDS}|([^\W\d_][^\W\d_a-z]*+[^\W\d_A-Z]*+(?:'[^\W\d_]+)?)|\Z")
REPEATED = re.compile(r"(.)(?=\1)")
AROUND_WORDS = '#.,!?:;"…()'
OTHER_SCRIPT = re.compile(r"[^\W\d\0-\u036f]")


class Evidence:
    """Its answers have a row for each pack, then for the rivals, and last for all the unlisted languages."""

    def __init__(self, lists: WordLists) -> None:
        self._lists, self._packs = lists, len(lists.writings)
        self._has_variants = any(writing.has_variants for writing in lists.writings)
        own, rivals = np.split(lists.table, [self._packs])
        gains = self._gains(np.vstack([own, rivals.max(axis=0, initial=0)]))
        self._of_listed = np.vstack([gains, np.full_like(gains[0], UNLISTED_LANGUAGE_WORD - UNKNOWN_WORD)])
        self._per_chunk = PerItem(self._of_chunks)

    def at_a_glance(self, posts: SplitTexts) -> Ints:
        """From only the chunks that are listed words as they stand. One rival has every rival's words."""
        gains = posts.chunks.values(self._per_chunk).take(posts.numbers, axis=0)
        sums: Ints = np.add.reduceat(gains, posts.bounds()[:-1], axis=0, dtype=np.int64).T
        return sums

    def in_full(self, texts: Sequence[str]) -> Ints:
        starts = range(0, len(texts), POSTS_AT_ONCE)
        return np.hstack([self._of_posts(list(texts[start : start + POSTS_AT_ONCE])) for start in starts])

    def _of_chunks(self, chunks: Sequence[str]) -> Ints:
        columns = self._lists.columns(map(str.strip, map(str.lower, chunks), repeat(AROUND_WORDS)))
        gains = self._of_listed.take(columns, axis=1)
        if chunks[0] == POST_END:  # always the first of all chunks
            gains[:, 0] = 0
        for place in compress(count(), map(not_, map(str.isascii, chunks))):
            if OTHER_SCRIPT.search(chunks[place]) and columns[place] == self._lists.unlisted:
                # It may be a whole sentence, so the post must be weighed in full.
                gains[-1, place] = np.iinfo(gains.dtype).max
        return gains.T

    def _of_posts(self, posts: list[str]) -> Ints:
        posts = [unicodedata.normalize("NFKC", unescaped(post)).replace("’", "'") for post in posts]
        unspaced: Ints | int = 0
        if self._has_variants:
            posts = [VARIANT.sub(plain_letter, post) for post in posts]
            unspaced = np.column_stack(list(map(self._of_unspaced, posts)))
            posts = [unspaced_run().sub(" ", post) for post in posts]
        found = list(map(WORDS.findall, posts))
        lengths = np.fromiter(map(len, found), np.intp, len(found))
        gains = self._of_words(list(chain.from_iterable(found)))
        sums: Ints = np.add.reduceat(gains, lengths.cumsum() - lengths, axis=1, dtype=np.int64)
        return sums + unspaced

    def _of_words(self, written: list[str]) -> Ints:
        lists, words = self._lists, list(map(str.lower, written))
        columns = lists.columns(words)
        unlisted = (columns == lists.unlisted).nonzero()[0]
        single = REPEATED.sub("", "\n".join(map(words.__getitem__, unlisted.tolist())))
        columns[unlisted] = lists.columns(single.split("\n"))
        zipfs = lists.table.take(columns, axis=1)
        for row, writing in enumerate(lists.writings):
            if not writing.is_plain:
                zipfs[row] = np.maximum(zipfs[row], self._as_written(written, row, writing))
        # A capitalised word is more often a name than a sign of an unlisted language.
        is_plain = np.fromiter(map(str.islower, written), bool) | np.fromiter(map(str.isupper, written), bool)
        others = is_plain * np.int16(UNLISTED_LANGUAGE_WORD - UNKNOWN_WORD)
        for place in compress(count(), (~zipfs[: self._packs].any(axis=0)).tobytes()):
            word, first = words[place], written[place][:1]
            # A lone letter of another alphabet is mostly part of a face, such as the shrug.
            if len(word) > 1 and not (lists.alphabet.issuperset(word) or "A" <= first <= "Z"):
                others[place] = OTHER_ALPHABET_WORD - UNKNOWN_WORD
        return np.vstack([self._gains(zipfs), others])

    def _gains(self, zipfs: Ints) -> Ints:
        """Measured from an unknown word's frequency, so that a post with no known word has no evidence."""
        own, rivals = zipfs[: self._packs], zipfs[self._packs :]
        # Only a rival's commonest words are loaded. It may well have a rarer one, such as a name.
        unlisted = np.minimum(own.max(axis=0, initial=0) - POINTS // 2, RIVAL_UNLISTED)
        gains: Ints = np.maximum(np.vstack([own, np.maximum(rivals, unlisted)]) - UNKNOWN_WORD, 0)
        return gains

    def _as_written(self, words: list[str], row: int, writing: Writing) -> Ints:
        """A pack's frequencies for words that are still in their own letter case."""
        forms = [list(map(writing.term, words))]
        if writing.elides:
            forms += [[term.partition("'")[side] for term in forms[0]] for side in (0, 2)]
        zipfs = [self._lists.table[row].take(self._lists.columns(each)) for each in forms]
        if writing.scripts:
            is_own = [len(word) > 1 and set() < scripts_of(word) <= writing.scripts for word in words]
            zipfs.append(np.multiply(is_own, OWN_SCRIPT_WORD))
        found: Ints = np.max(zipfs, axis=0)
        return found

    def _of_unspaced(self, post: str) -> Ints:
        total = np.zeros(len(self._lists.table) + 1, np.int64)
        for letters in filter(None, ("".join(unspaced_run().findall(chunk)) for chunk in post.split())):
            scripts, scores = scripts_of(letters), np.zeros_like(total)
            for row, writing in enumerate(self._lists.writings):
                lacks_kana = KANA in writing.scripts and scripts == {HAN}
                if scripts <= writing.scripts and not (lacks_kana and len(letters) > MOST_WITHOUT_KANA):
                    listed = sum(map(self._lists.letters[row].__contains__, letters))
                    scores[row] = UNSPACED_LETTER * len(letters) + LISTED_LETTER * (listed - lacks_kana)
            if not scores.any() and len(letters) > 1:
                scores[-1] = UNSPACED_LETTER * len(letters)
            total += scores
        return total
