"""Corrects a word when the signals, weighed together, make one candidate probable."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.tokens import Kind
from tweetsent_plugins.spelling.signals import Choice, Signals
from tweetsent_plugins.spelling.weights import Weights

MOST_REMEMBERED = 200_000
# The best candidate, and by how much the odds of keeping the word may rise before it loses.
Verdict = tuple[str, float]
KEEP: Verdict = "", -np.inf


class LearnedSpelling:
    """Keeping the word and each candidate get a score. Their softmax is each one's probability."""

    def __init__(self, signals: Signals, weights: Weights, confidence: float) -> None:
        self._signals, self._weights, self._confidence = signals, asdict(weights), confidence
        self._verdicts: dict[str, Verdict] = {}

    def __call__(self, batch: Batch) -> Batch:
        at = self._signals.doubtful(batch)
        if not len(at):
            return batch
        ids, places = np.unique(batch.ids[at], return_inverse=True)
        verdicts = self._judged([batch.vocabulary.words[number].text for number in ids.tolist()])
        room = np.array([room for _, room in verdicts])[places]
        changed = room > self._score(self._signals.of_neighbours(batch, at))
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
        scores = {candidate: self._score(values) for candidate, values in choice.candidates.items()}
        best = max(scores, key=scores.__getitem__)
        spare = 1 / self._confidence - sum(math.exp(score - scores[best]) for score in scores.values())
        return (best, scores[best] + math.log(spare) - self._score(choice.keep)) if spare > 0 else KEEP

    def _score(self, values: Mapping[str, float | Floats]) -> Any:
        return sum(self._weights[name] * value for name, value in values.items())
