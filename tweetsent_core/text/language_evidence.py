"""Adds up what each post's words say for each language."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.inputs import unescaped
from tweetsent_core.packs.writing import HAN, KANA, VARIANT, plain_letter, scripts_of, unspaced_run
from tweetsent_core.text.chunks import ChunkCache, walk
from tweetsent_core.text.word_lists import WordLists

# A language's evidence is the sum of its words' Zipf frequencies, so these are on that scale.
UNKNOWN_WORD = 1.5
UNLISTED_LANGUAGE_WORD = 2.4
OTHER_ALPHABET_WORD = 7.0
RIVAL_UNLISTED = 3.0
# A word that a pack doesn't list, in a script that it has.
OWN_SCRIPT_WORD = 2.6
# Text without spaces is weighed letter by letter: for its script, and for being in the pack's words.
UNSPACED_LETTER, LISTED_LETTER = 2.0, 0.5
# Where kana are used, they come at least this often.
MOST_WITHOUT_KANA = 7

LETTERS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
REPEATED = re.compile(r"(.)(?=\1)")
NOT_WORDS = re.compile(r"https?://\S*|www\.\S*|@\w+|^RT$|^\[\w+\]$|^[:;=xX]-?[DPp]+$")
# Evidence is counted in whole points, so that its sum never depends on the order.
POINTS = 100
FIELD_BYTES = 4


@lru_cache(maxsize=4096)
def _field(score: float, least: float = UNKNOWN_WORD) -> bytes:
    """Measured from an unknown word's score, so that a post with no known word has no evidence."""
    return round(max(score - least, 0) * POINTS).to_bytes(FIELD_BYTES, "little")


NONE = _field(0)


class Evidence:
    """Each word gives a row: a field for each language, and one more that marks a post's end."""

    def __init__(self, lists: WordLists, rivals: Sequence[Callable[[str, float], float]]) -> None:
        """Each of the `rivals` gives a word's frequency, or its second argument if it lacks the word."""
        self._lists, self._own, self._rivals = lists, lists.own, rivals
        self._fields = len(self._own) + len(rivals) + 1
        self._are_plain = all(writing.is_plain for writing in lists.writings)
        self._has_variants = any(writing.has_variants for writing in lists.writings)
        self._chunks, self._words = ChunkCache(self._of_chunk), ChunkCache(self._of_word)

    def __call__(self, texts: Sequence[str]) -> Ints:
        """A column for each pack, each rival, and last for all the unlisted languages."""
        rows = np.frombuffer(walk(texts, self._chunks, NONE * self._fields + _field(1, 0)), "<i4")
        rows = rows.reshape(-1, self._fields + 1)
        ends = rows[:, -1].nonzero()[0]
        starts = np.zeros(len(ends), np.intp)
        starts[1:] = ends[:-1] + 1
        totals: Ints = np.add.reduceat(rows, starts, axis=0, dtype=np.int32)[:, :-1]
        return totals

    def _of_chunk(self, chunk: str) -> bytes:
        is_ascii, run = chunk.isascii(), b""
        if is_ascii and chunk.isalpha() and chunk != "RT":
            return self._of_written(chunk)
        if not is_ascii or "&" in chunk:
            chunk = unicodedata.normalize("NFKC", unescaped(chunk)).replace("’", "'")
            if self._has_variants:
                parts = unspaced_run().split(VARIANT.sub(plain_letter, chunk))
                chunk, run = " ".join(parts[::2]), self._of_run("".join(parts[1::2]))
        chunk = NOT_WORDS.sub(" ", chunk)
        words = LETTERS.findall(chunk if chunk.islower() else CAMEL_HUMP.sub(" ", chunk))
        return b"".join(map(self._of_written, words)) + run

    def _of_run(self, letters: str) -> bytes:
        if not letters:
            return b""
        scripts, scores = scripts_of(letters), [0.0] * self._fields
        for place, writing in enumerate(self._lists.writings):
            lacks_kana = KANA in writing.scripts and scripts == {HAN}
            if scripts <= writing.scripts and not (lacks_kana and len(letters) > MOST_WITHOUT_KANA):
                listed = sum(map(self._lists.letters[place].__contains__, letters))
                scores[place] = UNSPACED_LETTER * len(letters) + LISTED_LETTER * (listed - lacks_kana)
        if not any(scores) and len(letters) > 1:
            scores[-1] = UNSPACED_LETTER * len(letters)
        return b"".join(_field(score, 0) for score in scores) + NONE

    def _of_written(self, word: str) -> bytes:
        row: bytes = self._words[word.lower() if self._are_plain else word]
        # A capitalised word that no list has is more often a name than a sign of an unlisted language.
        return row[: -2 * FIELD_BYTES] + NONE + NONE if "A" <= word[0] <= "Z" and word.istitle() else row

    def _of_word(self, word: str) -> bytes:
        scores = [zipfs.get(word, 0.0) for zipfs in self._own] if self._are_plain else self._as_written(word)
        word = word.lower()
        if not any(scores) and ((single := REPEATED.sub("", word)) != word or not self._are_plain):
            word, scores = single, [zipfs.get(single, 0.0) for zipfs in self._own]
        best = max(scores) if scores else 0.0
        # Only a rival's commonest words are loaded. It may well have a rarer one, such as a name.
        unlisted = min(best - 0.5, RIVAL_UNLISTED)
        for zipf in self._rivals:
            scores.append(zipf(word, unlisted))
        # A lone letter of another alphabet is mostly part of a face, such as the shrug.
        foreign = not best and len(word) > 1 and not self._lists.alphabet.issuperset(word)
        scores += OTHER_ALPHABET_WORD if foreign else UNLISTED_LANGUAGE_WORD, 0.0
        return b"".join(map(_field, scores))

    def _as_written(self, word: str) -> list[float]:
        """Each pack's frequency for a word that is still in its own letter case."""
        scripts, found = scripts_of(word) if len(word) > 1 else set(), []
        for writing, zipfs in zip(self._lists.writings, self._own, strict=True):
            term = writing.term(word)
            forms = [term, word.lower(), *(term.split("'") if writing.elides else ())]
            least = OWN_SCRIPT_WORD if scripts and scripts <= writing.scripts else 0.0
            found.append(max(least, *(zipfs.get(form, 0.0) for form in forms)))
        return found
