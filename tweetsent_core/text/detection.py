"""Decides each post's language from the installed packs' own word frequencies."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, Ints, draw
from tweetsent_core.errors import UsageError
from tweetsent_core.inputs import unescaped
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.dependencies import COMMON_ZIPF, wordfreq_zipfs
from tweetsent_core.packs.dictionary import Dictionary
from tweetsent_core.packs.folder import (
    first_column_words,
    pack_folder,
    read_frequencies,
    read_pack,
    read_settings,
    read_writing,
)
from tweetsent_core.packs.tables import Tables
from tweetsent_core.packs.writing import HAN, KANA, VARIANT, Writing, plain_letter, scripts_of, unspaced_run
from tweetsent_core.registry import registry
from tweetsent_core.text.chunks import ChunkCache, walk

# A language's evidence is the sum of its words' Zipf frequencies, so these are on that scale.
UNKNOWN_WORD = 1.5
SLANG_WORD = 4.0
UNLISTED_LANGUAGE_WORD = 2.4
OTHER_ALPHABET_WORD = 7.0
RIVAL_LOWEST = 4.0
RIVAL_UNLISTED = 3.0
PLAINLY_OTHER = 3.0
# A word that a pack doesn't list, in a script that it has.
OWN_SCRIPT_WORD = 2.6
# Text without spaces is weighed letter by letter: for its script, and for being in the pack's words.
UNSPACED_LETTER, LISTED_LETTER = 2.0, 0.5
# Where kana are used, they come at least this often.
MOST_WITHOUT_KANA = 7

LETTERS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
REPEATS = re.compile(r"(.)\1+")
NOT_WORDS = re.compile(r"https?://\S*|www\.\S*|@\w+|^RT$|^\[\w+\]$|^[:;=xX]-?[DPp]+$")
FIELD_BITS = 32
MAIN_SAMPLE = 2_000
TALLY_SAMPLE = 300
MOST_OTHER_SHARE = 0.2
NO_PACK = "a language with no pack"


class Group(NamedTuple):
    """The posts of one language."""

    code: str
    rows: list[int]
    has_reader: bool


class Detector:
    def __init__(self, codes: Sequence[str] | None = None, packless: Sequence[Tables] = ()) -> None:
        """`packless` are the tables of more languages, such as a model's whose pack is not installed."""
        installed = registry().names("language") if codes is None else codes
        self._packs, self._packless = [code for code in installed if code != ANY_LANGUAGE], packless
        self.codes = [*self._packs, *(tables.code for tables in packless), ANY_LANGUAGE]
        self._chunks = ChunkCache(self._chunk_row)
        self._words = ChunkCache(self._word_evidence)

    def __reduce__(self) -> tuple[Any, ...]:
        return Detector, (self._packs, self._packless)

    def __call__(self, texts: Sequence[str]) -> Ints:
        """For each post, the place of its language in `codes`."""
        return self._likeliest(self._evidence(texts))

    def groups(
        self, texts: Sequence[str], readers: Sequence[str], catch_all: Collection[str] = ()
    ) -> Iterator[Group]:
        """Gives each post to the likeliest of the `readers`' languages that it may be in.

        A post that is plainly in another language has no reader, and is grouped under that language.
        The readers in `catch_all` also take languages with no pack.
        """
        evidence, count = self._evidence(texts), len(self.codes)
        found = self._likeliest(evidence)
        present = set(found.tolist())
        if unsettled := [
            place for place in present if place == count - 1 or self.codes[place] not in readers
        ]:
            doubtful = np.isin(found, unsettled).nonzero()[0]
            fits = self._fits(evidence[doubtful], readers, catch_all)
            places = np.array([self.codes.index(code) for code in readers])[fits.argmax(axis=1)]
            found[doubtful] = np.where(fits.max(axis=1) < 0, found[doubtful] + count, places)
            present = set(found.tolist())
        for place in sorted(present):
            yield Group(self.codes[place % count], (found == place).nonzero()[0].tolist(), place < count)

    def _evidence(self, texts: Sequence[str]) -> Ints:
        """A column for each pack, each rival language, and last for all the unlisted ones."""
        rows = np.frombuffer(walk(texts, self._chunks, self._row(1 << FIELD_BITS * self._fields)), "<i4")
        rows = rows.reshape(-1, self._fields + 1)
        starts = np.append(0, rows[:, -1].nonzero()[0] + 1)[:-1]
        totals: Ints = np.add.reduceat(rows, starts, axis=0, dtype=np.int32)[:, :-1]
        return totals

    def _chunk_row(self, chunk: str) -> bytes:
        evidence = self._chunk_evidence(chunk)
        return self._row(evidence) if evidence else b""

    def _row(self, evidence: int) -> bytes:
        """Evidence is one big integer with a field for each language. One more field marks a post's end."""
        return evidence.to_bytes((self._fields + 1) * FIELD_BITS // 8, "little")

    def _likeliest(self, evidence: Ints) -> Ints:
        packs = len(self.codes) - 1
        own = evidence[:, :packs]
        best = own.max(axis=1)
        other = (best == 0) | (evidence[:, packs:].max(axis=1) > best + PLAINLY_OTHER * 100)
        return np.where(other, packs, own.argmax(axis=1))

    def _fits(self, evidence: Ints, readers: Sequence[str], catch_all: Collection[str]) -> Floats:
        """A column for each reader: higher where a post fits it better, negative where it can't be its."""
        other = evidence[:, len(self.codes) - 1 :].max(axis=1)
        least = evidence.max(axis=1) - PLAINLY_OTHER * 100
        fits = np.empty((len(evidence), len(readers)))
        for column, code in enumerate(readers):
            own = 0 if code == ANY_LANGUAGE else evidence[:, self.codes.index(code)]
            reach = np.maximum(own, other) if code in catch_all else own
            # With no sign of any reader's language, a reader for any language comes first.
            fits[:, column] = np.where(reach >= least, own + (code == ANY_LANGUAGE) / 2, -1)
        return fits

    def _chunk_evidence(self, chunk: str) -> int:
        if chunk.isascii() and chunk.isalpha() and chunk != "RT":
            return self._written_evidence(chunk)
        chunk = unicodedata.normalize("NFKC", unescaped(chunk)).replace("’", "'")
        runs: list[str] = []
        if self._has_variants:
            parts = unspaced_run().split(VARIANT.sub(plain_letter, chunk))
            chunk, runs = " ".join(parts[::2]), parts[1::2]
        words = LETTERS.findall(CAMEL_HUMP.sub(" ", NOT_WORDS.sub(" ", chunk)))
        return sum(map(self._written_evidence, words)) + (self._run_evidence("".join(runs)) if runs else 0)

    def _run_evidence(self, letters: str) -> int:
        scripts, scores = scripts_of(letters), [0.0] * self._fields
        for place, writing in enumerate(self._writings):
            lacks_kana = KANA in writing.scripts and scripts == {HAN}
            if scripts <= writing.scripts and not (lacks_kana and len(letters) > MOST_WITHOUT_KANA):
                listed = sum(map(self._letters[place].__contains__, letters))
                scores[place] = UNSPACED_LETTER * len(letters) + LISTED_LETTER * (listed - lacks_kana)
        if not any(scores) and len(letters) > 1:
            scores[-1] = UNSPACED_LETTER * len(letters)
        return _fields_of(scores)

    def _written_evidence(self, word: str) -> int:
        evidence: int = self._words[self._lower(word)]
        # A capitalised word that no list has is more often a name than a sign of an unlisted language.
        return evidence & self._listed_fields if "A" <= word[0] <= "Z" and word.istitle() else evidence

    def _word_evidence(self, word: str) -> int:
        own = [zipfs.get(word, 0.0) for zipfs in self._zipfs] if self._are_plain else self._as_written(word)
        if not any(own):
            word = REPEATS.sub(r"\1", word.lower())
            own = [zipfs.get(word, 0.0) for zipfs in self._zipfs]
        elif not self._are_plain:
            word = word.lower()
        best = max(own, default=0.0)
        # Only a rival's commonest words are loaded. It may well have a rarer one, such as a name.
        unlisted = min(best - 0.5, RIVAL_UNLISTED)
        rivals = [zipfs.get(word, unlisted) for zipfs in self._rivals]
        # A lone letter of another alphabet is mostly part of a face, such as the shrug.
        foreign = not best and len(word) > 1 and not self._alphabet.issuperset(word)
        scores = [*own, *rivals, OTHER_ALPHABET_WORD if foreign else UNLISTED_LANGUAGE_WORD]
        # Measured from an unknown word's score, so that a post with no known word has no evidence.
        return _fields_of(scores, UNKNOWN_WORD)

    def _as_written(self, word: str) -> list[float]:
        """Each pack's frequency for a word that is still in its own letter case."""
        scripts, found = scripts_of(word) if len(word) > 1 else set(), []
        for writing, zipfs in zip(self._writings, self._zipfs, strict=True):
            term = writing.term(word)
            forms = [term, word.lower(), *(term.split("'") if writing.elides else ())]
            least = OWN_SCRIPT_WORD if scripts and scripts <= writing.scripts else 0.0
            found.append(max(least, *(zipfs.get(form, 0.0) for form in forms)))
        return found

    @cached_property
    def _writings(self) -> list[Writing]:
        written = [read_writing(pack_folder(code)) for code in self._packs]
        return [Writing(tables) for tables in (*written, *self._packless)]

    @cached_property
    def _are_plain(self) -> bool:
        return all(writing.is_plain for writing in self._writings)

    @cached_property
    def _has_variants(self) -> bool:
        return any(writing.has_variants for writing in self._writings)

    @cached_property
    def _lower(self) -> Callable[[str], str]:
        return str.lower if self._are_plain else str

    @cached_property
    def _letters(self) -> list[set[str]]:
        return [set("".join(zipfs)) for zipfs in self._zipfs]

    @cached_property
    def _fields(self) -> int:
        return len(self.codes) + len(self._rivals)

    @cached_property
    def _listed_fields(self) -> int:
        return (1 << FIELD_BITS * (self._fields - 1)) - 1

    @cached_property
    def _zipfs(self) -> list[dict[str, float]]:
        found = []
        rivals = read_settings(pack_folder(ANY_LANGUAGE)).stands_for
        for code, writing in zip(self._packs, self._writings, strict=False):
            tables = read_frequencies(code) if writing.is_plain else read_pack(pack_folder(code))
            # A pack puts the rival of its own code out of the race, so it takes over the rival's words.
            tables.wordfreq = tables.wordfreq or (code if code in rivals else None)
            common = Dictionary(tables).common
            listed = dict.fromkeys(_terms(code, "lexicon", "stopwords", "protected"), COMMON_ZIPF)
            slang = {form: max(SLANG_WORD, common.get(form, 0)) for form in _terms(code, "slang")}
            found.append({**listed, **common, **slang})
        return found + [Dictionary(tables).common for tables in self._packless]

    @cached_property
    def _rivals(self) -> list[dict[str, float]]:
        covered = {read_settings(pack_folder(code)).wordfreq for code in self._packs}
        covered |= {*self.codes, *(tables.wordfreq or "" for tables in self._packless)}
        rivals = read_settings(pack_folder(ANY_LANGUAGE)).stands_for
        return [wordfreq_zipfs(code, RIVAL_LOWEST) for code in rivals if code not in covered]

    @cached_property
    def _alphabet(self) -> set[str]:
        return set(
            "".join(word for zipfs in self._zipfs for word, zipf in zipfs.items() if zipf > SLANG_WORD)
        )


def _fields_of(scores: Iterable[float], least: float = 0) -> int:
    return sum(round(max(s - least, 0) * 100) << FIELD_BITS * i for i, s in enumerate(scores))


def _terms(code: str, *tables: str) -> list[str]:
    return [word for table in tables for word in first_column_words(pack_folder(code) / f"{table}.tsv")]


class LanguageTally:
    """Estimates how many posts are in each language, for work that makes one language's model."""

    def __init__(self) -> None:
        self._detector = Detector()
        self._posts: dict[str, float] = defaultdict(float)
        self._without_pack = 0.0

    def add(self, texts: Sequence[str], sampled: int = TALLY_SAMPLE) -> None:
        sample = [texts[row] for row in draw(len(texts), sampled, 0).tolist() if texts[row].strip()]
        for code, rows, has_pack in self._detector.groups(sample, self._detector.codes):
            posts = len(rows) * max(len(texts) / sampled, 1)
            if has_pack:
                self._posts[code] += posts
            else:
                self._without_pack += posts

    def main(self) -> str:
        """Posts that can't be placed, such as lone emoji, suit any language."""
        posts, total = self._posts, sum(self._posts.values()) + self._without_pack
        main, most = max(posts, key=posts.__getitem__, default=ANY_LANGUAGE), total * MOST_OTHER_SHARE
        placed = {code: count for code, count in posts.items() if code != ANY_LANGUAGE}
        if self._without_pack > most and sum(placed.values()) <= most:
            return ANY_LANGUAGE
        if self._without_pack <= most and all(n <= most for code, n in placed.items() if code != main):
            return main
        counts = sorted((placed | {NO_PACK: self._without_pack}).items(), key=lambda pair: -pair[1])
        shares = ", ".join(f"{n / total:.0%} in {name}" for name, n in counts if n > total / 200)
        advice = f" For a language with no pack, install one, or use --lang {ANY_LANGUAGE}."
        raise UsageError(
            f"A model reads one language, and these posts are {shares}. Choose with --lang."
            + (advice if self._without_pack > most else "")
        )


def _main_of(texts: Sequence[str]) -> str:
    tally = LanguageTally()
    tally.add(texts, MAIN_SAMPLE)
    return tally.main()


def main_language(texts: Sequence[str], pool: Sequence[str] = ()) -> str:
    """`pool` is more posts for the same model. They must be in that language too."""
    main = _main_of(texts)
    if pool and (other := _main_of(pool)) not in (main, ANY_LANGUAGE):
        raise UsageError(f"The labelled posts are in '{main}', the pool in '{other}'. Choose with --lang.")
    logging.getLogger("tweetsent").info("The posts are taken to be in '%s'. --lang names another.", main)
    return main
