"""Decides each post's language, and finds the posts whose letters a model can't read."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, compress, count, filterfalse
from operator import not_
from typing import Any, NamedTuple

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints, KeyIndex, draw, word_keys
from tweetsent_core.errors import UsageError
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.dictionary import wordfreq_codes, wordfreq_list
from tweetsent_core.packs.folder import lineage, varieties
from tweetsent_core.packs.tables import Tables
from tweetsent_core.packs.writing import ARABIC_MARKS, HANGUL, UNSPACED, scripts_of
from tweetsent_core.progress import log
from tweetsent_core.registry import registry
from tweetsent_core.text.language_scores import (
    EMOJI,
    OTHER_SCRIPT,
    PLAINLY_OTHER,
    SHORT_WORD,
    LanguageScorer,
    plain_post,
    unstretched,
    words_of,
)
from tweetsent_core.text.varieties import Variety
from tweetsent_core.text.vocabulary import PerItem, Splitter, SplitTexts
from tweetsent_core.text.word_lists import WordLists

MAIN_SAMPLE = 2_000
TALLY_SAMPLE = 300
MOST_OTHER_SHARE = 0.2
NO_PACK = "a language with no pack"
FACE = re.compile(rf"{EMOJI}|[:;=][-']?[)(DP](?!\w)")
INITIALS = re.compile(r"(?ai)#?[b-df-hj-np-tv-xz]+")
# The fraction of a post's letters that must be in a language's listed words. It is higher outside the Latin
# script, where a list also holds many words of neighbouring languages.
LEAST_LISTED, LEAST_LISTED_OTHER_SCRIPT = 0.4, 0.55
COMMONEST_ZIPF = 6.0
# wordfreq lists these scripts' words in smaller pieces than spaces give, so their letters are looked up.
BY_LETTER = UNSPACED | {HANGUL}
VOWEL_MARKS = re.compile(f"{ARABIC_MARKS}|[\u0591-\u05c7\u0307]")


class Group(NamedTuple):
    """The posts of one language."""

    code: str
    rows: Sequence[int]
    has_model: bool


class Detector:
    """Tells the installed packs' languages from each other, and from those with no pack.

    Varieties take no part in that. Each then takes the posts that show it, so it changes no other post.
    """

    def __init__(self, codes: Sequence[str] | None = None, packless: Sequence[Tables] = ()) -> None:
        """`packless` are the tables of more languages, such as a model's whose pack is not installed."""
        installed = registry().names("language") if codes is None else codes
        self._packs, self._packless = [code for code in installed if code != ANY_LANGUAGE], packless
        self._all = [*self._packs, *(tables.code for tables in packless), ANY_LANGUAGE]
        self.split = Splitter()
        """Posts that were split with this are not split again by a model."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Detector, (self._packs, self._packless)

    def __call__(self, texts: Sequence[str]) -> Ints:
        """For each post, the place of its language in `codes`."""
        found = self._detect(posts := self.split(texts))[0]
        return self._with_varieties(posts, found, self.codes, self.codes)

    def groups(
        self, texts: Sequence[str], modelled: Sequence[str], catch_all: Collection[str] = ()
    ) -> list[Group]:
        """Gives each post to the likeliest language that it may be in, of those that have a model.

        A post that is plainly in another language is grouped under that one, without a model.
        The models of the `catch_all` languages also take languages with no pack.
        """
        posts, count = self.split(texts), len(self._main)
        found, scored, scores = self._detect(posts)
        # A variety's model stands in for a parent that has none.
        reader = {self.main_of(code): code for code in modelled}
        reader |= {code: code for code in modelled if code in self._main}
        present = set(found.tolist())
        if unsettled := [place for place in present if place == count - 1 or self._main[place] not in reader]:
            is_unsettled = np.bincount(unsettled, minlength=count).astype(bool)[found]
            rows = is_unsettled.nonzero()[0]
            if len(kept := is_unsettled[scored].nonzero()[0]) == len(rows):
                fits = self._fits(scores[:, kept], reader, catch_all)
            else:
                fits = self._fits(self._scorer.in_full(posts.plain_at(rows)), reader, catch_all)
            places = np.array([self._main.index(code) for code in reader])[fits.argmax(axis=0)]
            found[rows] = np.where(fits.max(axis=0) < 0, found[rows] + count, places)
        names = [*(reader.get(code, code) for code in self._main), *self._main, *self._parents]
        found = self._with_varieties(posts, found, names, modelled)
        return [
            Group(names[place], (found == place).nonzero()[0].tolist(), not count <= place < 2 * count)
            for place in sorted(set(found.tolist()))
        ]

    def main_of(self, code: str) -> str:
        """The pack that this one is a variety of, at any remove, or else itself."""
        return self.main_of(self._parents[code]) if code in self._parents else code

    @property
    def lists(self) -> WordLists:
        return self._scorer.lists

    def _detect(self, posts: SplitTexts) -> tuple[Ints, Ints, Ints]:
        """Each post's place in `_main`, the rows that had to be scored in full, and their scores."""
        found, doubtful = self._scorer.at_a_glance(posts)
        if not len(doubtful):
            return found, doubtful, doubtful
        scores = self._scorer.in_full(posts.plain_at(doubtful))
        found[doubtful] = self._scorer.likeliest(scores)
        return found, doubtful, scores

    def _with_varieties(
        self, posts: SplitTexts, found: Ints, names: list[str], modelled: Sequence[str]
    ) -> Ints:
        """`found` are places in `names`. A post that shows a variety gets that one's place."""
        if not (len(posts) and (codes := [code for code in self._parents if code in modelled])):
            return found
        own = {code: variety.leads(posts) for code, variety in self._varieties.items()}
        # A variety of a variety adds its own lead to its parent's.
        leads = np.array([own[c] + (own[c] > 0) * own.get(self._parents[c], 0) for c in codes])
        mains = np.array([self._main.index(self.main_of(code)) for code in codes])[:, None]
        main = found % len(self._main)
        # Words that its parent lacks may have made a post look like another language.
        if len(rows := (leads.any(axis=0) & ~(leads * (mains == main)).any(axis=0)).nonzero()[0]):
            places = self._scorer_of_all.likeliest(self._scorer_of_all.in_full(posts.plain_at(rows)))
            main[rows] = np.array([self._main.index(self.main_of(code)) for code in self._all])[places]
        leads *= mains == main
        taken = np.array([names.index(code) for code in codes])[leads.argmax(axis=0)]
        return np.where(leads.any(axis=0), taken, found)

    def _fits(self, scores: Ints, reader: dict[str, str], catch_all: Collection[str]) -> Floats:
        """A row for each model: higher where a post fits its language better, and negative if not at all."""
        other, least = scores[len(self._main) - 1 :].max(axis=0), scores.max(axis=0) - PLAINLY_OTHER
        fits = np.empty((len(reader), len(other)))
        for row, code in enumerate(reader):
            own = 0 if code == ANY_LANGUAGE else scores[self._main.index(code)]
            reach = np.maximum(own, other) if reader[code] in catch_all else own
            # With no sign of any model's language, a model for any language comes first.
            fits[row] = np.where(reach >= least, own + (code == ANY_LANGUAGE) / 2, -1)
        return fits

    @cached_property
    def codes(self) -> list[str]:
        return [*self._main, *self._parents]

    @cached_property
    def _main(self) -> list[str]:
        return [code for code in self._all if code not in self._parents]

    @cached_property
    def _parents(self) -> dict[str, str]:
        for code in self._packs:
            lineage(code)  # refuses a circle and a missing parent
        return {code: parent for code, parent in varieties().items() if {code, parent} <= {*self._packs}}

    @cached_property
    def _scorer(self) -> LanguageScorer:
        return LanguageScorer(WordLists([c for c in self._packs if c not in self._parents], self._packless))

    @cached_property
    def _scorer_of_all(self) -> LanguageScorer:
        return LanguageScorer(WordLists(self._packs, self._packless))

    @cached_property
    def _varieties(self) -> dict[str, Variety]:
        return {code: Variety(code, parent) for code, parent in self._parents.items()}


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
        """The language of nearly all the posts. Those that can't be placed, such as lone emoji, suit any."""
        posts, total = defaultdict[str, float](float), sum(self._posts.values()) + self._without_pack
        for code, number in self._posts.items():
            posts[self._detector.main_of(code)] += number
        main, most = max(posts, key=posts.__getitem__, default=ANY_LANGUAGE), total * MOST_OTHER_SHARE
        placed = {code: count for code, count in posts.items() if code != ANY_LANGUAGE}
        if self._without_pack > most and sum(placed.values()) <= most:
            return ANY_LANGUAGE
        if self._without_pack <= most and all(n <= most for code, n in placed.items() if code != main):
            family = [code for code in self._posts if self._detector.main_of(code) == main]
            return max(family, key=self._posts.__getitem__, default=main)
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
    rows = np.unique(posts.starts.searchsorted(places, "right") - 1).tolist()

    def is_other(post: str) -> bool:
        sides = (
            len(word) * (1 if scripts_of(word).difference(own) else -1) for word in words_of(plain_post(post))
        )
        return sum(sides) > 0

    return list(compress(rows, map(is_other, posts.plain_at(rows))))


def words_to_read(post: str, lists: WordLists | None) -> list[str]:
    """The words that a model must be able to read to answer a post: all but initials and listed names.

    There are none if the rest look like names too, or if one word, with any hashtags, is beside an emoji.
    """
    written = words = [word for word in words_of(plain_post(post)) if len(word) > 1 or not word.isascii()]
    if lists:
        words = list(compress(words, ~lists.is_name[lists.columns(w.lstrip("#").lower() for w in words)]))
    if OTHER_SCRIPT.search("".join(words)):
        return words
    words = list(filterfalse(INITIALS.fullmatch, words))
    # The capital of a post's first word shows nothing, unless it is a place, as in "@ Menlo Park".
    are_names = all(word.istitle() and (word != written[0] or f"@ {word}" in post) for word in words)
    unlike_names = sum(not (word.istitle() or word[0] == "#") for word in words)
    return [] if are_names or (unlike_names <= 1 and FACE.search(post)) else words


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
    """The scripts of a wordfreq language. The Latin one has the empty name."""
    return scripts_of("".join(wordfreq_list(code, COMMONEST_ZIPF)[0])) or {""}


@cache
def _frequencies(code: str) -> tuple[KeyIndex, Floats]:
    words, zipfs = wordfreq_list(code)
    if _scripts(code) & BY_LETTER:
        words, zipfs = list("".join(words)), zipfs.repeat(list(map(len, words)))
    keys: Ints
    keys, first = np.unique(word_keys(words), return_index=True)
    return KeyIndex(keys), np.append(zipfs[first], 0)
