"""The `spelling` step: its three methods, and the confusions that it resolves."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from tweetsent.plugin import (
    Batch,
    Flag,
    Kind,
    Language,
    PerWord,
    PostNormalizer,
    Range,
    RewritePosts,
    UsageError,
    choices,
)
from tweetsent_plugins.spelling.thresholds import Thresholds

# What each signal is worth, in log odds. tools/learn_spelling.py learned them from the built-in packs.
DEFAULT_WEIGHTS = {
    # For leaving the word as it was typed.
    "keep": -1.19,
    "own_frequency": 1.13,
    "listed": 3.15,
    "shortness": 3.47,
    "odd_letters": -1.53,
    "inflected": 1.98,
    "scored_form": 0.52,
    "two_words": 1.73,
    "strange_neighbours": 0.64,
    # For a candidate.
    "frequency": 1.3,
    "frequency_gain": 1.64,
    "checked": 0.85,
    "likeness": 0.58,
    "same_sound": 1.93,
    "only_accents": 0.77,
    "lost_accent": -1.26,
    "second_edit": -2.18,
    "first_letter": -1.71,
    "last_letter": -1.86,
    "swapped": 2.31,
    "doubled": -1.96,
    "undoubled": 0.27,
    "missing": 1.6,
    "missing_vowel": 1.28,
    "extra": -1.42,
    "extra_vowel": -0.91,
    "extra_near_key": -0.64,
    "near_key": -0.55,
    "other_vowel": 0.36,
    "other_letter": -2.1,
}
# The weights that give the ranker's own score, frequency plus likeness, and never keep the typed word.
RANKER_ALONE = {"frequency": 1.0, "likeness": 1.0, "keep": -1e9}


@dataclass
class SpellingCorrector(Thresholds, PostNormalizer):
    """Corrects a misspelt word, by learned weights, by fixed thresholds or by the ranker alone."""

    # `learned` uses the ranker and the settings below. `ranker` always takes the ranker's first choice.
    # `thresholds` uses the inherited settings.
    method: Literal["learned", "thresholds", "ranker"] = "learned"
    # The probability that the best candidate must reach.
    confidence: Annotated[float, Range(0.01, 1)] = 0.7
    # Letters, and the sound that they stand for: with `ph: f`, `foto` sounds like `photo`.
    sounds: dict[str, str] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=DEFAULT_WEIGHTS.copy)
    # In each, the word `typed` is `meant` when it follows a word of `after`, or comes before one of `before`.
    confusions: list[dict[str, str | list[str]]] = field(default_factory=list)

    former_defaults: ClassVar[Mapping[str, Any]] = {"method": "thresholds"}

    @property
    def token_kinds(self) -> frozenset[int]:  # type: ignore[override]
        """Only the thresholds work word by word."""
        return frozenset({Kind.WORD} if self.method == "thresholds" else ())

    def prepare_posts(self, language: Language) -> RewritePosts:
        if self.method == "thresholds":
            return lambda batch: batch
        from tweetsent_plugins.spelling.signals import Judge, Signals

        signals = Signals(language, self.ranker, self.sounds)
        if self.method == "ranker":
            return Judge(signals, RANKER_ALONE, confidence=0.01)
        for name in self.weights.keys() - DEFAULT_WEIGHTS.keys():
            raise UsageError(
                f"normalize.spelling.weights.{name}: unknown key. {choices(name, DEFAULT_WEIGHTS)}"
            )
        correct = Judge(signals, DEFAULT_WEIGHTS | self.weights, self.confidence)
        resolve = _resolver(language, self.confusions)
        return lambda batch: resolve(correct(batch))


def _check_confusion(rule: dict[str, Any]) -> None:
    shape = {"typed": str, "meant": str, "after": list, "before": list}
    if not {"typed", "meant"} <= rule.keys() or any(type(v) is not shape.get(k) for k, v in rule.items()):
        raise UsageError(
            f"normalize.spelling.confusions: {rule} needs the words 'typed' and 'meant', "
            "and may have the lists 'after' and 'before'."
        )


def _resolver(language: Language, rules: list[dict[str, Any]]) -> RewritePosts:
    """Replaces a valid word that its neighbour shows to stand for another."""
    for rule in rules:
        _check_confusion(rule)
    lists = [([rule["typed"]], rule.get("after", []), rule.get("before", [])) for rule in rules]
    named = {word for of_rule in lists for words in of_rule for word in words}
    numbers = {word: number for number, word in enumerate(named, 1)}
    numbered = PerWord.each(lambda word: numbers.get(word.text, 0), np.intp)
    # For each rule and named word: whether it is the typed one, fits on its left, and fits on its right.
    typed, left, right = np.zeros((3, len(rules), len(numbers) + 1), bool)
    for row, of_rule in enumerate(lists):
        for table, words in zip((typed, left, right), of_rule, strict=True):
            table[row, [numbers[word] for word in words]] = True
    is_typed, base = typed.any(axis=0), language.lexicon.base

    def resolve(batch: Batch) -> Batch:
        words = batch.per_token(numbered)
        at = is_typed.take(words).nonzero()[0]
        at = at[batch.flags[at] & Flag.IN_HASHTAG == 0]
        fits = typed[:, words[at]] & (left[:, words[at - 1]] | right[:, words[at + 1]])
        if not fits.any():
            return batch
        ids = np.array([batch.vocabulary.number(r["meant"], base(r["meant"]), Kind.WORD) for r in rules])
        found = fits.any(axis=0)
        return batch.replacing(at[found], at[found] + 1, ids[fits.argmax(axis=0)[found]])

    return resolve
