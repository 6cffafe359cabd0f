"""What the rule scorer makes of a post, as a few features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Batch, Feature, Matrix, Weight

FIGURES = ("total", "sum", "strongest", "last", "emoji and emoticons")


@dataclass
class RuleFigures(Feature):
    """The rule score's total, and the sum, strongest and last of its negative and its positive words."""

    scale: Weight = 1.0
    # Also counts the words that changed sides. Without it, the weight that a negator learns from
    # "not good" outweighs the small score of "not bad".
    flips: bool = False

    def names(self) -> Sequence[str]:
        figures = (*FIGURES, "by negation") if self.flips else FIGURES
        return [f"{side} {figure}" for figure in figures for side in ("negative", "positive")]

    def transform(self, batch: Batch) -> Matrix:
        scored = batch.scored
        values, width = scored.values, 2 * (len(FIGURES) + self.flips)
        # Each post has a run of cells, a negative and a positive one for each figure.
        figures = np.zeros(len(batch) * width)
        if len(values):
            cells, sizes = scored.posts * width + (values > 0), np.abs(values)
            totals = scored.totals
            figures[::width], figures[1::width] = np.maximum(-totals, 0), np.maximum(totals, 0)
            np.add.at(figures, cells + 2, sizes)
            np.maximum.at(figures, cells + 4, sizes)
            felt = values.nonzero()[0]
            posts = scored.posts[felt]
            last = felt[posts.searchsorted(posts, "right") - 1]
            figures[cells[last] + 6] = sizes[last]
            np.add.at(figures, cells + 8, sizes * batch.is_symbol[scored.positions])
            if self.flips:
                figures += np.bincount(cells + 10, scored.listed * values < 0, len(figures))
        # The logarithm keeps one long rant from outweighing everything else.
        return np.log1p(figures.reshape(len(batch), width)) * self.scale
