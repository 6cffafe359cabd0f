"""Finds the words that the encoder feels: in short neutral frames, and when left out of real posts."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, draw
from tweetsent_core.authoring.probe import PROBES, Probe
from tweetsent_core.authoring.usage import Usage

# On the scale of a feeling, from -1 to 1.
WORTH_TESTING, CLEAR = 0.2, 0.3
TYPICAL_WORDS = 200
PASSAGES, PASSAGE_WEIGHT = 3, 0.4
MOST_TESTED_IN_POSTS = 1_000
TITLE = "Trying words in frames"


class Felt(NamedTuple):
    word: str
    in_frames: list[float]
    """How much better than a typical word it makes each frame."""
    in_posts: list[float]
    """What each passage loses when the word is left out."""

    @property
    def feeling(self) -> float:
        total = sum(self.in_frames) + PASSAGE_WEIGHT * sum(self.in_posts)
        return total / (len(self.in_frames) + PASSAGE_WEIGHT * len(self.in_posts))

    @property
    def is_clear(self) -> bool:
        return abs(self.feeling) >= CLEAR

    @property
    def is_plain(self) -> bool:
        return all(abs(effect) < CLEAR for effect in self.in_frames)

    @property
    def score(self) -> float:
        """On the lexicon's scale, in halves."""
        return float(np.sign(self.feeling) * np.clip(round((abs(self.feeling) - 0.1) * 7) / 2, 0.5, 3))

    @property
    def evidence(self) -> str:
        parts = {"in frames": self.in_frames, "in posts": self.in_posts}
        return "; ".join(f"{name} {' '.join(f'{x:+.1f}' for x in xs)}" for name, xs in parts.items() if xs)


def felt_words(
    probe: Probe, words: Sequence[str], usage: Usage | None, weighty: Container[str] = ()
) -> list[Felt]:
    """The words that move the first frame, and the `weighty` ones, in order. Only some are `is_clear`."""
    if not words:
        return []
    typical = [words[row] for row in draw(len(words), TYPICAL_WORDS, 0).tolist()]

    def effects(frame: str, tried: Sequence[str]) -> Floats:
        found = probe.feeling([frame.format(word) for word in [*tried, *typical]], TITLE)
        moved: Floats = found[: len(tried)] - np.median(np.nan_to_num(found[len(tried) :]))
        return moved

    first, *others = PROBES["neutral_frames"]
    screened = effects(first, words)
    rows = ((np.abs(screened) >= WORTH_TESTING) | [word in weighty for word in words]).nonzero()[0]
    tried = [words[row] for row in rows.tolist()]
    framed = np.column_stack([screened[rows], *(effects(frame, tried) for frame in others)])
    found = [Felt(word, row, []) for word, row in zip(tried, framed.tolist(), strict=True)]
    if not usage:
        return found
    clear = sorted((felt.word for felt in found if felt.is_clear), key=usage.uses_of, reverse=True)
    in_posts = probe.left_out(usage, clear[:MOST_TESTED_IN_POSTS], PASSAGES)
    return [felt._replace(in_posts=in_posts.get(felt.word, [])) for felt in found]
