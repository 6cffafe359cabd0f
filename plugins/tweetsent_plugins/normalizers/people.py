"""Hides who a post is about, so that no model can answer differently for different people."""

from dataclasses import dataclass

import numpy as np

from tweetsent_core.arrays import ranges
from tweetsent_core.language import Language
from tweetsent_core.packs.lexicon import IN_PHRASE, UNLISTED
from tweetsent_core.packs.phrases import Phrases
from tweetsent_core.packs.tables import CAPITALISED
from tweetsent_core.strategy import Weight
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.post_normalizer import PostNormalizer, RewritePosts
from tweetsent_core.text.tokens import Flag, Kind, Word
from tweetsent_core.text.vocabulary import PerWord

PERSON = Word("<person>", "", Kind.MENTION)
# How a word must be written to count: any way, with a capital, or with one that no sentence's start explains.
NEVER, INSIDE_A_SENTENCE, WITH_A_CAPITAL, ALWAYS = range(4)


@dataclass
class People(PostNormalizer):
    """Puts one stand-in for each name, and each word for a group of people, that `people.tsv` lists."""

    # No list holds every name. A capitalised word below this Zipf frequency is taken for one too.
    unlisted_below: Weight = 4.0

    def prepare_posts(self, language: Language) -> RewritePosts:
        people: dict[str, str] = language.table("people")
        if not people:
            return lambda batch: batch
        phrases = Phrases({tuple(term.split()): 1 for term in people if " " in term})
        numbers = PerWord.listed(phrases.numbers, np.int32)
        listed, zipf = language.lexicon.index, language.dictionary.common.get

        def when(word: Word) -> int:
            if word.kind != Kind.WORD:
                return NEVER
            stem = word.text.partition("'")[0]
            if kind := people.get(word.text) or people.get(stem):
                return INSIDE_A_SENTENCE if kind == CAPITALISED else ALWAYS
            if (
                word.base in listed
                or (frequency := zipf(word.text) or zipf(stem, 0.0)) >= self.unlisted_below
            ):
                return NEVER
            return INSIDE_A_SENTENCE if frequency else WITH_A_CAPITAL

        conditions = PerWord.each(when, np.uint8)

        def hide(batch: Batch) -> Batch:
            condition, entries = batch.per_token(conditions), batch.entries
            found = condition == ALWAYS
            titled = ((batch.flags == Flag.TITLE) & (condition > NEVER)).nonzero()[0]
            is_inside = batch.kinds[titled - 1] == Kind.WORD
            found[titled[is_inside | (condition[titled] == WITH_A_CAPITAL)]] = True
            if runs := phrases.find(batch.per_token(numbers)):
                found[ranges(runs.starts, runs.ends - runs.starts)] = True
            if not len(at := found.nonzero()[0]):
                return batch
            # An idiom that holds such a word, as "turn a blind eye" does, is about nobody.
            found[at] = (entries[at] != IN_PHRASE) & (entries[at + 1] != IN_PHRASE)
            at = at[found[at]]
            starts, ends = at[~found[at - 1]], at[~found[at + 1]] + 1
            return batch.replacing(starts, ends, batch.vocabulary.number(*PERSON), UNLISTED)

        return hide
