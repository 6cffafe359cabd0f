"""Ways to choose the posts that a person labels. tests/benchmarks/label_choice.py compares them."""

from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Batch, Chooser, Count, Floats, Ints, Kind, Share, Weight


@dataclass
class AtRandom(Chooser):
    """Any posts, with equal chances."""

    def choose(self, posts: Batch, probabilities: Floats, count: int, seed: int) -> Ints:
        return np.random.default_rng(seed).permutation(len(posts))[:count]


@dataclass
class Margin(Chooser):
    """The posts that the model is least sure of. Very short ones and those like an earlier pick come last."""

    fewest_words: Count = 3
    most_shared: Share = 0.6

    def choose(self, posts: Batch, probabilities: Floats, count: int, seed: int) -> Ints:
        picked: dict[int, set[str]] = {}
        passed_over = []
        for post in np.argsort(-_doubts(probabilities), kind="stable").tolist():
            words = {word.text for word in posts.words(post) if word.kind == Kind.WORD}
            shared = (len(words & other) > self.most_shared * len(words) for other in picked.values())
            if len(words) < self.fewest_words or any(shared):
                passed_over.append(post)
                continue
            picked[post] = words
            if len(picked) == count:
                break
        return np.array([*picked, *passed_over][:count])


@dataclass
class ByDoubt(Chooser):
    """At random, with each post's chance growing with the model's doubt to the given `power`."""

    power: Weight = 1.0

    def choose(self, posts: Batch, probabilities: Floats, count: int, seed: int) -> Ints:
        waits = np.random.default_rng(seed).exponential(size=len(posts))
        return np.argsort(waits / (_doubts(probabilities) ** self.power + 1e-12))[:count]


def _doubts(probabilities: Floats) -> Floats:
    """1 where the two likeliest classes tie, and 0 where the model is certain."""
    ranked = np.sort(np.nan_to_num(probabilities), axis=1)
    return np.asarray(1 - ranked[:, -1] + ranked[:, -2])
