"""Tells a variety's posts from its parent's, by the words that set the two apart.

Adding up all their frequencies would be a toss-up, since the two languages share most words.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.language import Language
from tweetsent_core.packs.dictionary import COMMON_ZIPF, frequencies
from tweetsent_core.packs.extending import MEANINGFUL
from tweetsent_core.packs.folder import nearest_model, pack_folder, read_pack, terms_with
from tweetsent_core.packs.tables import Tables
from tweetsent_core.packs.writing import unspaced_run
from tweetsent_core.text.language_scores import plain_post, words_of
from tweetsent_core.text.vocabulary import PerItem, SplitTexts
from tweetsent_core.text.word_lists import NAMES_FILE, SLANG_WORD

# All are in Zipf points. A word in the variety's tables is taken to be this common in it: if the parent's
# lack it, and if they list it with the same meaning.
NEW_WORD, REPEATED_WORD = 6.0, 5.5
# A word that is missing from a list of frequencies is this much rarer than the list's last.
BELOW_THE_LIST = 0.5
# Two lists for one language can differ by this much, so only the rest of a word's lead counts.
CHANCE = 0.5
# A count from a pool of posts also shows the pool's topics, so its lead is cut by this much more.
POOL_CHANCE = 1.0
# The lead that a post needs.
ENOUGH = 1.3
# From this frequency on, the parent's own posts have a word too, so an entry gives it at most this lead.
COMMON_IN_PARENT, MOST_IF_COMMON = 3.5, 0.6
LONGEST_UNSPACED = 4


class Variety:
    def __init__(self, code: str, parent_code: str) -> None:
        self._language, parent = Language.installed(code), Language.installed(parent_code)
        tables, self._per_chunk = self._language.tables, PerItem(self._of_chunks)
        self._listed = _listed_words(read_pack(pack_folder(code)), parent)
        self._names = {*parent.tables.people, *terms_with(NAMES_FILE, "name")} - self._listed.keys()
        has_list = tables.wordfreq != parent.tables.wordfreq
        self._own = frequencies(tables if has_list else replace(tables, wordfreq=None))
        self._below = min(self._own.values(), default=np.inf) - BELOW_THE_LIST
        self._doubt = 0 if has_list else POOL_CHANCE
        self._parents = dict.fromkeys(parent.slang, SLANG_WORD) | parent.dictionary.common
        # The parent would read even the variety's posts better, except those with a word of its own.
        self._is_weaker = 2 * len(tables.lexicon) < len(parent.tables.lexicon) or bool(
            nearest_model(parent_code) and not nearest_model(code)
        )

    def leads(self, posts: SplitTexts) -> Floats:
        """How much likelier each post is in the variety than in its parent; 0 if that is not enough."""
        values, starts = posts.chunks.values(self._per_chunk).take(posts.numbers, axis=0), posts.starts
        # A capital may show a name, but not in a post's first word.
        values[starts, 0] = values[starts, 1]
        leads, _, own_words = np.add.reduceat(values, starts).T
        enough: Floats = leads * ((leads >= ENOUGH) & (own_words >= self._is_weaker))
        return enough

    def _of_chunks(self, chunks: Sequence[str]) -> Floats:
        found = np.zeros((len(chunks), 3))
        for row, chunk in enumerate(chunks):
            for word in filter(None, self._words(chunk)):
                if any(values := self._of_word(word.lstrip("#"))):
                    found[row] += values
        return found

    def _words(self, chunk: str) -> list[str]:
        words = [chunk] if chunk.isalpha() else words_of(plain_post(chunk))
        runs = unspaced_run().findall(chunk) if self._language.writing.is_unspaced else ()
        sizes = range(1, LONGEST_UNSPACED + 1)
        return words + [run[at : at + n] for run in runs for n in sizes for at in range(len(run) - n + 1)]

    def _of_word(self, written: str) -> tuple[float, float, bool]:
        """Its lead inside a post and as the first word, and whether it has one by its entry alone."""
        word = self._language.writing.term(written)
        if word in self._names:
            return 0, 0, False
        stem = word if word in self._parents else self._language.lexicon.base(word)
        listed = self._listed.get(stem, 0)
        theirs = self._parents.get(stem if listed else word, COMMON_ZIPF - BELOW_THE_LIST)
        if theirs >= COMMON_IN_PARENT:
            listed = min(listed, theirs + CHANCE + MOST_IF_COMMON)
        own = self._own.get(word, min(theirs, self._below))
        lead = max(own - self._doubt, min(own, theirs), listed) - theirs
        lead -= max(min(lead, CHANCE), -CHANCE)
        return lead * (not written.istitle()), lead, listed - theirs >= ENOUGH


def _listed_words(own: Tables, parent: Language) -> dict[str, float]:
    """A false friend is left out: both languages have it."""
    found = {}
    for name in (*MEANINGFUL, "stopwords"):
        theirs = getattr(parent.tables, name)
        for term, value in getattr(own, name).items():
            if term not in parent.lexicon.whole_words:
                found[term] = NEW_WORD
            elif term in theirs and not parent.tables.root:  # only a first pack has true frequencies
                agrees = value[0] * theirs[term][0] > 0 if name == "lexicon" else value == theirs[term]
                found |= {term: REPEATED_WORD} if agrees else {}
    return found
