"""Decides each post's language from the installed packs' own word frequencies."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, Ints, draw
from tweetsent_core.errors import UsageError
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.tables import Tables
from tweetsent_core.progress import log
from tweetsent_core.registry import registry
from tweetsent_core.text.chunks import Splitter, SplitTexts
from tweetsent_core.text.language_evidence import TIPPING, Evidence
from tweetsent_core.text.word_lists import POINTS, WordLists

# The lead, in Zipf points, by which a post is plainly in another language.
PLAINLY_OTHER = 3.0
RARE_SHARE = 0.02
MAIN_SAMPLE = 2_000
TALLY_SAMPLE = 300
MOST_OTHER_SHARE = 0.2
NO_PACK = "a language with no pack"


class Group(NamedTuple):
    """The posts of one language."""

    code: str
    rows: Sequence[int]
    has_reader: bool

    def is_rare_among(self, posts: int) -> bool:
        return len(self.rows) < posts * RARE_SHARE


class Detector:
    def __init__(self, codes: Sequence[str] | None = None, packless: Sequence[Tables] = ()) -> None:
        """`packless` are the tables of more languages, such as a model's whose pack is not installed."""
        installed = registry().names("language") if codes is None else codes
        self._packs, self._packless = [code for code in installed if code != ANY_LANGUAGE], packless
        self.codes = [*self._packs, *(tables.code for tables in packless), ANY_LANGUAGE]
        self.split = Splitter()
        """Posts that were split here are not split again by a model."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Detector, (self._packs, self._packless)

    def __call__(self, texts: Sequence[str]) -> Ints:
        """For each post, the place of its language in `codes`."""
        posts = self.split(texts)
        glance = self._evidence.at_a_glance(posts)
        packs = len(self.codes) - 1
        found: Ints = glance[:packs].argmax(axis=0)
        # For most posts one pack is plainly ahead of the others, and ahead of the languages with none.
        # It must be ahead without the words that may be names, too.
        rows = np.arange(len(found))
        plain, whole = glance[found, rows], glance[packs + found, rows]
        glance += self._leads
        contenders = np.add.reduce(glance[:packs] > plain, dtype=np.intp)
        contenders += np.add.reduce(glance[packs:] > whole, dtype=np.intp)
        if len(doubtful := (contenders > 2).nonzero()[0]):
            found[doubtful] = self._likeliest(self._in_full(posts.taken(doubtful)))
        return found

    def groups(
        self, texts: Sequence[str], readers: Sequence[str], catch_all: Collection[str] = ()
    ) -> list[Group]:
        """Gives each post to the likeliest of the `readers`' languages that it may be in.

        A post that is plainly in another language has no reader, and is grouped under that language.
        The readers in `catch_all` also take languages with no pack.
        """
        posts, count = self.split(texts), len(self.codes)
        found = self(posts)
        present = set(found.tolist())
        if unsettled := [
            place for place in present if place == count - 1 or self.codes[place] not in readers
        ]:
            doubtful = np.isin(found, unsettled).nonzero()[0]
            fits = self._fits(self._in_full(posts.taken(doubtful)), readers, catch_all)
            places = np.array([self.codes.index(code) for code in readers])[fits.argmax(axis=1)]
            found[doubtful] = np.where(fits.max(axis=1) < 0, found[doubtful] + count, places)
            present = set(found.tolist())
        return [
            Group(self.codes[place % count], (found == place).nonzero()[0].tolist(), place < count)
            for place in sorted(present)
        ]

    @property
    def lists(self) -> WordLists:
        return self._evidence.lists

    def _in_full(self, posts: SplitTexts) -> Ints:
        return self._evidence.in_full(posts.texts).T

    def _likeliest(self, evidence: Ints) -> Ints:
        packs = len(self.codes) - 1
        own = evidence[:, :packs]
        best = own.max(axis=1)
        other = (best == 0) | (evidence[:, packs:].max(axis=1) > best + PLAINLY_OTHER * POINTS)
        return np.where(other, packs, own.argmax(axis=1))

    def _fits(self, evidence: Ints, readers: Sequence[str], catch_all: Collection[str]) -> Floats:
        """A column for each reader: higher where a post fits it better, negative where it can't be its."""
        other = evidence[:, len(self.codes) - 1 :].max(axis=1)
        least = evidence.max(axis=1) - PLAINLY_OTHER * POINTS
        fits = np.empty((len(evidence), len(readers)))
        for column, code in enumerate(readers):
            own = 0 if code == ANY_LANGUAGE else evidence[:, self.codes.index(code)]
            reach = np.maximum(own, other) if code in catch_all else own
            # With no sign of any reader's language, a reader for any language comes first.
            fits[:, column] = np.where(reach >= least, own + (code == ANY_LANGUAGE) / 2, -1)
        return fits

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(WordLists(self._packs, self._packless))

    @cached_property
    def _leads(self) -> Ints:
        """By how much each row of a glance's evidence must be behind to be out of the race."""
        leads = [TIPPING, PLAINLY_OTHER * POINTS, 1]
        return np.repeat(leads, [len(self.codes) - 1] * 2 + [2]).astype(np.int64)[:, None]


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
    log.info("The posts are taken to be in '%s'. --lang names another.", main)
    return main
