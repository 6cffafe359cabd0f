"""Where sentences, clauses and negations reach."""

import numpy as np

from tweetsent_core.arrays import Bools, Ints
from tweetsent_core.packs.lexicon import IN_PHRASE
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.tokens import Flag, Kind, Word
from tweetsent_core.text.vocabulary import PerWord


class Stop:
    """How strongly a token ends what came before it. STATEMENT and above end a sentence."""

    NONE, CLAUSE, STATEMENT, ELLIPSIS, QUESTION, EXCLAMATION, EXCLAMATIONS, POST = range(8)


def _stop(word: Word) -> int:
    if word.kind != Kind.PUNCTUATION:
        if word.kind == Kind.END:
            return Stop.POST
        return Stop.CLAUSE if word.kind in (Kind.EMOJI, Kind.EMOTICON, Kind.LINK) else Stop.NONE
    text = word.text
    if "!" in text:
        return Stop.EXCLAMATIONS if text.count("!") > 1 else Stop.EXCLAMATION
    if "?" in text:
        return Stop.QUESTION
    if ".." in text or "…" in text:
        return Stop.ELLIPSIS
    if text[0] in ".¿¡":
        return Stop.STATEMENT
    return Stop.CLAUSE if text[0] in ",;:()[]|–—" else Stop.NONE


STOPS = PerWord.each(_stop, np.uint8)


def stops(batch: Batch) -> Ints:
    if STOPS not in batch.shared:
        batch.shared[STOPS] = batch.per_token(STOPS)
    found: Ints = batch.shared[STOPS]
    return found


def negated(batch: Batch, reach: int) -> Bools:
    """The tokens up to `reach` words after a negator (-1: no limit), within its clause."""
    key = ("negated", reach)
    if key not in batch.shared:
        batch.shared[key] = _negated(batch, reach)
    found: Bools = batch.shared[key]
    return found


def _negated(batch: Batch, reach: int) -> Bools:
    lexicon, entries = batch.language.lexicon, batch.entries
    marked = np.zeros(len(entries), bool)
    cues = lexicon.is_negator.take(entries).nonzero()[0]
    if not len(cues):
        return marked
    ends = (stops(batch) > 0) | lexicon.is_contrast.take(entries)
    # A negator in the text does not reach a hashtag after it, nor the reverse.
    in_hashtag = batch.flags & Flag.IN_HASHTAG
    ends[1:] |= in_hashtag[1:] != in_hashtag[:-1]
    first = cues + 1
    while (longer := entries[first] == IN_PHRASE).any():
        first = first + longer
    end_at = ends.nonzero()[0]
    lengths = end_at[end_at.searchsorted(first)] - first
    lengths[:-1] = np.minimum(lengths[:-1], first[1:] - first[:-1])
    if reach >= 0:
        lengths = np.minimum(lengths, reach)
    before = lengths.cumsum()
    marked[np.arange(before[-1]) + (first - before + lengths).repeat(lengths)] = True
    return marked
