"""Where in a post its sentiment words stand, and what its negators act on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tweetsent_core.arrays import Matrix, last_before
from tweetsent_core.model.features import Feature
from tweetsent_core.strategy import Weight
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.negation import Stop, stops
from tweetsent_core.text.vocabulary import PerWord

PLACES = (
    "in a question",
    "before a contrast",
    "after a contrast",
    "in a denied opinion",
    "before a closing no",
)
COUNTS = ("negators with no sentiment word", "closing no", "questions")
# "No.", "but I didn't" and "ternyata tidak" end within this many tokens of their negator.
CLOSING_REACH = 2


@dataclass
class Context(Feature):
    """The rule score of the words in questions, around a contrast, and that a negator far off may undo."""

    scale: Weight = 1.0
    # Verbs such as "think". Just after a negator, one passes the negation on to the rest of its sentence.
    opinion_verbs: list[str] = field(default_factory=list)

    def names(self) -> Sequence[str]:
        return [*(f"{side} words {place}" for place in PLACES for side in ("negative", "positive")), *COUNTS]

    def transform(self, batch: Batch) -> Matrix:
        lexicon, scored, stop = batch.language.lexicon, batch.scored, stops(batch)
        at, posts, values = scored.positions, scored.posts, scored.values
        sentence_ends = (stop >= Stop.STATEMENT).nonzero()[0]
        sentence = sentence_ends.searchsorted(at)
        contrasts = lexicon.is_contrast.take(batch.entries)
        contrast = last_before(contrasts, batch.ends)[posts]

        is_negator = lexicon.is_negator.take(batch.entries)
        negators = is_negator.nonzero()[0]
        owners = batch.post_at(negators)
        is_verb = batch.per_token(self._is_opinion_verb)
        denials = np.zeros(len(stop), bool)
        denials[negators] = is_verb[negators + 1] | (
            is_verb.take(negators + 2, mode="clip") & (stop[negators + 1] == 0)
        )
        negator = last_before(denials, at)
        is_far = (negator > np.append(-1, sentence_ends)[sentence]) & (scored.listed * values > 0)
        next_felt = np.append(np.sort(at), len(stop))[np.sort(at).searchsorted(negators)]
        sentence_end = sentence_ends[sentence_ends.searchsorted(negators)]
        is_idle = next_felt > sentence_end
        closes = is_idle & (sentence_end - negators <= CLOSING_REACH) & (next_felt > batch.ends[owners])
        closing = np.bincount(owners[closes], minlength=len(batch))

        places = (
            stop[sentence_ends[sentence]] == Stop.QUESTION,
            (contrast > at),
            (contrast < at) & (contrast >= batch.starts[posts]),
            is_far & (negator > last_before(contrasts, at)),
            closing[posts] > 0,
        )
        width = 2 * len(PLACES) + len(COUNTS)
        cells = posts * width + (values > 0)
        figures = (
            np.bincount(
                np.concatenate([cells[held] + 2 * place for place, held in enumerate(places)]),
                np.abs(np.concatenate([values[held] for held in places])),
                len(batch) * width,
            )
            .reshape(len(batch), width)
            .astype(float, copy=False)
        )
        questions = batch.post_at(sentence_ends[stop[sentence_ends] == Stop.QUESTION])
        figures[:, -3] = np.bincount(owners[is_idle], minlength=len(batch))
        figures[:, -2] = closing
        figures[:, -1] = np.bincount(questions, minlength=len(batch))
        return np.log1p(figures) * self.scale

    @cached_property
    def _is_opinion_verb(self) -> PerWord:
        verbs = set(self.opinion_verbs)
        return PerWord.each(lambda word: word.text in verbs, bool)
