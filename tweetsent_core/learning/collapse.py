"""Notices when expansion has split the posts by something other than sentiment."""

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.labels import LABELS, NEGATIVE, POSITIVE

FEWEST_POSTS = 30
CLEAR_TOTAL = 1


def collapse_warning(rule_totals: Floats, classes: Ints) -> str:
    """For the posts that expansion labelled. It is empty unless most of one side went to the other."""
    is_polar = np.isin(classes, (NEGATIVE, POSITIVE))
    for side, other, sign in ((NEGATIVE, POSITIVE, -1), (POSITIVE, NEGATIVE, 1)):
        crossed = classes[is_polar & (sign * rule_totals >= CLEAR_TOTAL)] == other
        if len(crossed) >= FEWEST_POSTS and crossed.mean() > 0.5:
            return (
                f"Expansion has collapsed: it labelled {crossed.mean():.0%} of {len(crossed):,} posts with "
                f"clearly {LABELS[side]} words as {LABELS[other]}. Its classes probably follow topics, not "
                "sentiment, so don't rely on this model. Use --recipe lexicon-em, or fewer rounds."
            )
    return ""
