"""Seeds for any classes, from a few words for each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from tweetsent.plugin import Batch, Bools, Floats, InputError, Posts, Seeder, UsageError, choices, negated

NEGATION_REACH = 3


@dataclass
class SeedWords(Seeder):
    """Labels a post that has your words or phrases for one class, not negated, and none for another."""

    # For each class.
    words: dict[str, list[str]] = field(default_factory=dict)

    sentiment_only: ClassVar[bool] = False

    def check_ready(self, classes: Sequence[str]) -> None:
        for name in self.words.keys() - set(classes):
            raise UsageError(
                f"seed.words: '{name}' is not among the classes. {choices(name, classes)} "
                f"To learn these, add --set 'classes=[{', '.join(self.words)}]'."
            )
        if missing := [name for name in classes if not any(map(str.strip, self.words.get(name, ())))]:
            example = ", ".join(f"{name}: [word, word]" for name in missing)
            raise UsageError(f"Give a few words for each class: --set 'seed.words={{{example}}}'")

    def fit(self, sample: Posts, seed: int) -> Self:
        for number, (name, seeds) in enumerate(zip(sample.label_set, self.vote(sample).T, strict=True)):
            if name in self.words and not seeds.any() and number not in sample.labels:
                raise InputError(
                    f"No post has a seed word for {name} ({', '.join(self.words[name])}) and none for "
                    "another class. Add commoner words, or give more posts."
                )
        return self

    def vote(self, posts: Posts) -> Floats:
        batch, is_plain = posts.batch, ~negated(posts.batch, NEGATION_REACH)
        found = np.zeros((len(posts), len(posts.label_set)))
        for number, name in enumerate(posts.label_set):
            for phrase in self.words.get(name, ()):
                found[batch.post[_starts(batch, phrase) & is_plain], number] = 1
        seeds: Floats = found * (found.sum(axis=1, keepdims=True) == 1)
        return seeds


def _starts(batch: Batch, phrase: str) -> Bools:
    """The phrase is normalised as posts are. A word also matches the forms that the pack derives from it."""
    wanted = batch.analyzer([phrase]).words(0)
    starts = np.full(len(batch.ids), bool(wanted))
    for place, word in enumerate(wanted):
        is_form = np.array([word.text in (each.text, each.base) for each in batch.vocabulary.words])
        starts &= np.roll(is_form[batch.ids], -place)
    return starts
