"""Makes one token of each phrase that the pack lists."""

from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Batch, Kind, Language, PostNormalizer, RewritePosts


@dataclass
class JoinPhrases(PostNormalizer):
    """Joins a listed phrase, such as an idiom or a negator of two words, so that features see one word."""

    def prepare_posts(self, language: Language) -> RewritePosts:
        terms = language.lexicon.terms

        def join(batch: Batch) -> Batch:
            positions = np.arange(len(batch.ids))
            starts = np.unique(batch.phrase_starts[batch.phrase_starts != positions])
            entries, places = np.unique(batch.entries[starts], return_inverse=True)
            number = batch.vocabulary.number
            ids = [number(terms[entry].replace(" ", "_"), terms[entry], Kind.WORD) for entry in entries]
            return batch.replacing(
                starts, batch.phrase_ends(starts), np.array(ids, int)[places], entries[places]
            )

        return join
