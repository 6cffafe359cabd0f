"""Where sentences, clauses and negations reach."""

import numpy as np

from tweetsent_core.arrays import Bools, Ints, last_before, ranges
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


# The full-width, Arabic, Indic, Khmer and Myanmar marks, as the Latin ones that do the same work.
AS_LATIN = str.maketrans("。｡．۔।॥។။！？؟、､，،၊；؛：（）【】", "........!??,,,,,;;:()[]")
STOPS = PerWord.each(_stop, np.uint8)
# Only for packs in other scripts: among Latin letters, those marks are mostly parts of faces.
WIDE_STOPS = PerWord.each(lambda word: _stop(word._replace(text=word.text.translate(AS_LATIN))), np.uint8)


def stops(batch: Batch) -> Ints:
    if STOPS not in batch.shared:
        batch.shared[STOPS] = batch.per_token(WIDE_STOPS if batch.language.writing.scripts else STOPS)
    found: Ints = batch.shared[STOPS]
    return found


def clause_openings(batch: Batch) -> Bools:
    """The tokens that open a clause. Marks and emoji belong to the clause that they end."""
    ends, in_hashtag = stops(batch) > Stop.NONE, batch.flags & Flag.IN_HASHTAG > 0
    opens: Bools = np.roll(ends | in_hashtag, 1) & ~ends & ~(in_hashtag & np.roll(in_hashtag, 1))
    opens |= batch.language.lexicon.is_contrast[batch.entries]
    opens[batch.starts] = True
    return opens


def negated(batch: Batch, reach: int) -> Bools:
    """The tokens up to `reach` words from a negator, on its side (-1: no limit), within its clause."""
    key = ("negated", reach)
    if key not in batch.shared:
        marked = _negated_ahead(batch, reach)
        if batch.language.lexicon.negates_late:
            marked |= negated_late(batch, reach)
        batch.shared[key] = marked
    found: Bools = batch.shared[key]
    return found


def negated_late(batch: Batch, reach: int) -> Bools:
    """The words that an affix negates, and those before a negator that follows its word.

    Such a negator reaches back no further than the nearest sentiment word.
    """
    lexicon, entries = batch.language.lexicon, batch.entries
    marked = np.zeros(len(entries), bool)
    if reach == 0 or not lexicon.negates_late:
        return marked
    is_cue, phrase_starts = lexicon.negates_behind.take(entries), batch.phrase_starts
    cues = is_cue.nonzero()[0]
    is_edge = (stops(batch) > 0) | (lexicon.is_contrast.take(entries) | is_cue)[phrase_starts]
    first = np.maximum.reduce(
        [
            last_before(is_edge, cues) + 1,
            last_before(_hashtag_edges(batch), cues + 1),
            last_before(lexicon.bears_sentiment.take(entries), cues),
            phrase_starts[np.maximum(cues - reach, 0) * (reach > 0)],
        ]
    )
    marked[ranges(first, cues - first)] = True
    if lexicon.has_negating_affixes:
        marked[phrase_starts[batch.per_token(batch.analyzer.entries.is_negated_form)]] = True
    return marked


def _hashtag_edges(batch: Batch) -> Bools:
    """A negator in the text does not reach a hashtag next to it, nor the reverse."""
    in_hashtag, edges = batch.flags & Flag.IN_HASHTAG, np.zeros(len(batch.ids), bool)
    np.not_equal(in_hashtag[1:], in_hashtag[:-1], out=edges[1:])
    return edges


def _negated_ahead(batch: Batch, reach: int) -> Bools:
    lexicon, entries = batch.language.lexicon, batch.entries
    marked = np.zeros(len(entries), bool)
    cues = lexicon.negates_ahead.take(entries).nonzero()[0]
    if not len(cues):
        return marked
    ends = (stops(batch) > 0) | lexicon.is_contrast.take(entries) | _hashtag_edges(batch)
    first = cues + 1
    while (longer := entries[first] == IN_PHRASE).any():
        first = first + longer
    end_at = ends.nonzero()[0]
    lengths = end_at[end_at.searchsorted(first)] - first
    lengths[:-1] = np.minimum(lengths[:-1], first[1:] - first[:-1])
    if reach >= 0:
        lengths = np.minimum(lengths, reach)
    marked[ranges(first, lengths)] = True
    return marked
