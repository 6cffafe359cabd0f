"""Where in a post its sentiment words stand, and what its negators act on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tweetsent_core.arrays import Bools, Ints, Matrix, last_before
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
        at, posts = scored.positions, scored.posts
        figures = np.zeros((len(batch), 2 * len(PLACES) + len(COUNTS)))
        contrasts = lexicon.is_contrast.take(batch.entries)
        # The words in each of `PLACES`. Most posts have no question, contrast or negator to look at.
        places: dict[int, Bools] = {}
        if len(questions := (stop == Stop.QUESTION).nonzero()[0]):
            sentence_ends = (stop >= Stop.STATEMENT).nonzero()[0]
            places[0] = stop[sentence_ends[sentence_ends.searchsorted(at)]] == Stop.QUESTION
            figures[:, -1] = np.bincount(batch.post_at(questions), minlength=len(batch))
        if np.count_nonzero(contrasts):
            contrast = last_before(contrasts, batch.ends)[posts]
            places[1], places[2] = contrast > at, (contrast < at) & (contrast >= batch.starts[posts])
        if len(negators := lexicon.is_negator.take(batch.entries).nonzero()[0]):
            figures[:, -3], figures[:, -2] = _idle_negators(batch, negators)
            places[3], places[4] = self._in_denied_opinion(batch, negators, contrasts), figures[posts, -2] > 0
        for place, held in places.items():
            values = scored.values[held]
            np.add.at(figures.ravel(), posts[held] * figures.shape[1] + 2 * place + (values > 0), abs(values))
        return np.log1p(figures) * self.scale

    def _in_denied_opinion(self, batch: Batch, negators: Ints, contrasts: Bools) -> Bools:
        scored, stop, is_verb = batch.scored, stops(batch), batch.per_token(self._is_opinion_verb)
        denials = np.zeros(len(stop), bool)
        denials[negators] = is_verb[negators + 1] | (
            is_verb.take(negators + 2, mode="clip") & (stop[negators + 1] == 0)
        )
        edges = last_before((stop >= Stop.STATEMENT) | contrasts, scored.positions)
        held: Bools = (last_before(denials, scored.positions) > edges) & (scored.listed * scored.values > 0)
        return held

    @cached_property
    def _is_opinion_verb(self) -> PerWord:
        return PerWord.listed(dict.fromkeys(self.opinion_verbs, True), bool)


def _idle_negators(batch: Batch, negators: Ints) -> tuple[Ints, Ints]:
    """Counts each post's negators that no sentiment word follows in their sentence, and its closing ones."""
    felt, owners = np.sort(batch.scored.positions), batch.post_at(negators)
    next_felt = np.concatenate((felt, [len(batch.ids)]))[felt.searchsorted(negators)]
    sentence_ends = (stops(batch) >= Stop.STATEMENT).nonzero()[0]
    sentence_end = sentence_ends[sentence_ends.searchsorted(negators)]
    is_idle = next_felt > sentence_end
    closes = is_idle & (sentence_end - negators <= CLOSING_REACH) & (next_felt > batch.ends[owners])
    return np.bincount(owners[is_idle], minlength=len(batch)), np.bincount(
        owners[closes], minlength=len(batch)
    )
