"""Hides who a post is about, so that no model can answer differently for different people."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from tweetsent.plugin import (
    IN_PHRASE,
    UNLISTED,
    Batch,
    Bools,
    Flag,
    Ints,
    Kind,
    Language,
    PerWord,
    Phrases,
    PostNormalizer,
    RewritePosts,
    Weight,
    Word,
    ranges,
)

PERSON = Word("<person>", "", Kind.MENTION)
# How a word must be written to count: any way, with a capital, or with one that no sentence's start explains.
NEVER, INSIDE_A_SENTENCE, WITH_A_CAPITAL, ALWAYS = range(4)


@dataclass
class People(PostNormalizer):
    """Puts one stand-in for each name, and each word for a group of people, that `people.tsv` lists."""

    # No list holds every name. A capitalised word below this Zipf frequency is taken for one too.
    unlisted_below: Weight = 4.0
    # Keeps an ordinary word whose capital doesn't show it to be a name, as in "What A Joy".
    doubts_capitals: bool = True

    former_defaults: ClassVar[Mapping[str, Any]] = {"doubts_capitals": False}

    def prepare_posts(self, language: Language) -> RewritePosts:
        table: dict[str, str] = language.table("people")
        people = {term: kind for term, kind in table.items() if kind != "before a name"}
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
                return INSIDE_A_SENTENCE if kind == "capitalised" else ALWAYS
            frequency = zipf(word.text) or zipf(stem, 0.0)
            if word.base in listed or frequency >= self.unlisted_below:
                return NEVER
            return INSIDE_A_SENTENCE if frequency else WITH_A_CAPITAL

        conditions = PerWord.each(when, np.uint8)
        introduces = {term for term in table if term not in people}

        def are_words(batch: Batch, at: Ints, found: Bools) -> Bools:
            """Which of the capitalised words `at`, each a name or an ordinary word, are the second."""
            lexicon, entries, posts = language.lexicon, batch.entries, batch.post_at(at)
            is_lower = (batch.kinds == Kind.WORD) & (batch.flags == 0)
            lower = batch.sum(is_lower)[posts]
            titled = batch.sum((batch.flags == Flag.TITLE) & ~found)[posts]
            # In a headline, every word has a capital but the short ones.
            is_word: Bools = (titled > 2) & (titled >= 2 * lower)
            words, grades = batch.vocabulary.words, lexicon.is_modifier | lexicon.is_negator
            for n in lexicon.bears_sentiment[entries[at]].nonzero()[0].tolist():
                before, after = at[n] - 1, at[n] + 1
                is_graded = grades[entries[before]] or lexicon.is_modifier[entries[after]]
                ends_a_heading = before == batch.starts[posts[n]] and batch.flags[before] == Flag.TITLE
                is_introduced = words[batch.ids[before]].text in introduces or found[before] or found[after]
                is_word[n] = (is_word[n] or is_graded or ends_a_heading or not lower[n]) and not is_introduced
            return is_word

        def hide(batch: Batch) -> Batch:
            condition, entries = batch.per_token(conditions), batch.entries
            found = condition == ALWAYS
            titled = ((batch.flags == Flag.TITLE) & (condition > NEVER)).nonzero()[0]
            is_inside = batch.kinds[titled - 1] == Kind.WORD
            found[titled[is_inside | (condition[titled] == WITH_A_CAPITAL)]] = True
            at = titled[is_inside & (condition[titled] == INSIDE_A_SENTENCE)]
            if self.doubts_capitals and len(at):
                found[at[are_words(batch, at, found)]] = False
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
