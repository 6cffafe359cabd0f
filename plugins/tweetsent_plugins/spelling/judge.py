"""Corrects a word when the signals, weighed together, make one candidate probable."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from tweetsent.plugin import Batch, Floats, Kind
from tweetsent_plugins.spelling.signals import Choice, Signals

MOST_REMEMBERED = 200_000
# The best candidate, and by how much the odds of keeping the word may rise before it loses.
Verdict = tuple[str, float]
KEEP: Verdict = "", -np.inf


def weighed(values: Mapping[str, float | Floats], weights: Mapping[str, float]) -> Any:
    return sum(weights.get(name, 0) * value for name, value in values.items())


class Judge:
    """Keeping the word and each candidate get a score. Their softmax is each one's probability."""

    def __init__(self, signals: Signals, weights: Mapping[str, float], confidence: float) -> None:
        self._signals, self._weights, self._confidence = signals, weights, confidence
        self._verdicts: dict[str, Verdict] = {}

    def __call__(self, batch: Batch) -> Batch:
        at = self._signals.doubtful(batch)
        if not len(at):
            return batch
        ids, places = np.unique(batch.ids[at], return_inverse=True)
        verdicts = self._judged([batch.vocabulary.words[number].text for number in ids.tolist()])
        room = np.array([room for _, room in verdicts])[places]
        changed = room > weighed(self._signals.of_neighbours(batch, at), self._weights)
        base, number = batch.language.lexicon.base, batch.vocabulary.number
        for place in np.unique(places[changed]).tolist():
            meant = verdicts[place][0]
            ids[place] = number(meant, base(meant), Kind.WORD)
        return batch.replacing(at[changed], at[changed] + 1, ids[places[changed]])

    def _judged(self, words: list[str]) -> list[Verdict]:
        if len(self._verdicts) > MOST_REMEMBERED:
            self._verdicts.clear()
        new = [word for word in words if word not in self._verdicts]
        choices = self._signals.of_words(new)
        self._verdicts |= {word: self._verdict(choices[word]) if word in choices else KEEP for word in new}
        return [self._verdicts[word] for word in words]

    def _verdict(self, choice: Choice) -> Verdict:
        scores = {
            candidate: weighed(values, self._weights) for candidate, values in choice.candidates.items()
        }
        best = max(scores, key=scores.__getitem__)
        spare = 1 / self._confidence - sum(math.exp(score - scores[best]) for score in scores.values())
        if spare <= 0:
            return KEEP
        return best, scores[best] + math.log(spare) - weighed(choice.keep, self._weights)
