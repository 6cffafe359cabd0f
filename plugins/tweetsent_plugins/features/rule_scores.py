"""Features made of the rule scorer's output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from tweetsent.plugin import Batch, Bools, Ints, Matrix, PerWord, Stop, Weight, last_before, stops
from tweetsent_plugins.features.tokens import Saturating
from tweetsent_plugins.scorers import sentence_end

SUMMARIES = ("total", "sum", "strongest", "last", "emoji and emoticons")
QUESTION, BEFORE, AFTER = "in a question", "before a contrast", "after a contrast"
DENIED, UNDONE = "in a denied opinion", "before a closing no"
EARLY, LATE = "early in a long post", "late in a long post"
IDLE, CLOSING, QUESTIONS = "negators with no sentiment word", "closing no", "questions"
# "No.", "but I didn't" and "ternyata tidak" end within this many tokens of their negator.
CLOSING_REACH = 2
SHORTEST_LONG_POST = 25


@dataclass
class RuleFeatures(Saturating):
    """The rule score's total, and the sum, strongest and last of its negative and its positive words."""

    scale: Weight = 1.0
    # Also counts the words that changed sides. Without it, the weight that a negator learns from
    # "not good" outweighs the small score of "not bad".
    flips: bool = False

    def names(self) -> Sequence[str]:
        summaries = (*SUMMARIES, "by negation") if self.flips else SUMMARIES
        return [f"{side} {summary}" for summary in summaries for side in ("negative", "positive")]

    def transform(self, batch: Batch) -> Matrix:
        scored = batch.scored
        values, width = scored.values, 2 * (len(SUMMARIES) + self.flips)
        # Each post has a run of cells, a negative and a positive one for each summary.
        features = np.zeros(len(batch) * width)
        if len(values):
            cells, sizes = scored.posts * width + (values > 0), np.abs(values)
            totals = scored.totals
            features[::width], features[1::width] = np.maximum(-totals, 0), np.maximum(totals, 0)
            np.add.at(features, cells + 2, sizes)
            np.maximum.at(features, cells + 4, sizes)
            felt = values.nonzero()[0]
            posts = scored.posts[felt]
            last = felt[posts.searchsorted(posts, "right") - 1]
            features[cells[last] + 6] = sizes[last]
            np.add.at(features, cells + 8, sizes * batch.is_symbol[scored.positions])
            if self.flips:
                features += np.bincount(cells + 10, scored.listed * values < 0, len(features))
        # The logarithm keeps one long rant from outweighing everything else.
        return np.log1p(features.reshape(len(batch), width) / self.excess(batch)[:, None]) * self.scale


@dataclass
class Context(Saturating):
    """The rule score of the words in questions, around a contrast, and early or late in a long post."""

    scale: Weight = 1.0
    halves: bool = True
    # Only stored models use these two, since on real posts they lose more than they gain. They add the
    # words that a distant negator may undo: in "don't think", the verb passes it on to the whole sentence.
    far_negation: bool = False
    opinion_verbs: list[str] = field(default_factory=list)

    former_defaults: ClassVar[Mapping[str, Any]] = {"halves": False, "far_negation": True, "saturation": 0}

    def names(self) -> Sequence[str]:
        return [
            *(f"{side} words {p}" for p in self._places for side in ("negative", "positive")),
            *self._counts,
        ]

    def transform(self, batch: Batch) -> Matrix:
        lexicon, scored, stop = batch.language.lexicon, batch.scored, stops(batch)
        at, posts = scored.positions, scored.posts
        contrasts = lexicon.is_contrast.take(batch.entries)
        # Most posts have no question, contrast or negator to look at.
        places: dict[str, Bools] = {}
        counts: dict[str, Ints] = {}
        if len(questions := (stop == Stop.QUESTION).nonzero()[0]):
            places[QUESTION] = stop[sentence_end(stop, at)] == Stop.QUESTION
            counts[QUESTIONS] = np.bincount(batch.post_at(questions), minlength=len(batch))
        if np.count_nonzero(contrasts):
            contrast = last_before(contrasts, batch.ends)[posts]
            places[BEFORE], places[AFTER] = contrast > at, (contrast < at) & (contrast >= batch.starts[posts])
        if self.halves and len(batch.ids) > SHORTEST_LONG_POST:
            starts, ends = batch.starts[posts], batch.ends[posts]
            is_long, is_late = ends - starts >= SHORTEST_LONG_POST, 2 * at >= starts + ends
            places[EARLY], places[LATE] = is_long & ~is_late, is_long & is_late
        if self.far_negation and len(negators := lexicon.is_negator.take(batch.entries).nonzero()[0]):
            counts[IDLE], counts[CLOSING] = _idle_negators(batch, negators)
            places[DENIED] = self._in_denied_opinion(batch, negators, contrasts)
            places[UNDONE] = counts[CLOSING][posts] > 0
        features = np.zeros((len(batch), 2 * len(self._places) + len(self._counts)))
        for place, held in places.items():
            values, column = scored.values[held], 2 * self._places.index(place)
            np.add.at(features.ravel(), posts[held] * features.shape[1] + column + (values > 0), abs(values))
        for name, count in counts.items():
            features[:, self._counts.index(name) - len(self._counts)] = count
        return np.log1p(features / self.excess(batch)[:, None]) * self.scale

    @cached_property
    def _places(self) -> tuple[str, ...]:
        return QUESTION, BEFORE, AFTER, *(DENIED, UNDONE) * self.far_negation, *(EARLY, LATE) * self.halves

    @cached_property
    def _counts(self) -> tuple[str, ...]:
        return *(IDLE, CLOSING) * self.far_negation, QUESTIONS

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
    ends = sentence_end(stops(batch), negators)
    is_idle = next_felt > ends
    closes = is_idle & (ends - negators <= CLOSING_REACH) & (next_felt > batch.ends[owners])
    count = partial(np.bincount, minlength=len(batch))
    return count(owners[is_idle]), count(owners[closes])
