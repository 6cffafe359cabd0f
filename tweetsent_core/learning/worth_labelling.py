"""Picks the posts whose labels would teach a model most."""

from collections.abc import Collection

import numpy as np

from tweetsent_core.arrays import draw
from tweetsent_core.labels import UNLABELLED
from tweetsent_core.learning.labelling import Labelling
from tweetsent_core.learning.store import key_of
from tweetsent_core.text.tokens import Kind

HOW_MANY = 200
MOST_CONSIDERED = 20_000
FEWEST_WORDS = 3
MOST_SHARED = 0.6


def worth_labelling(labelling: Labelling, answered: Collection[str] = ()) -> list[str]:
    """The posts that the model is least sure of. Very short ones and those like an earlier pick come last."""
    open_rows = (labelling.pool.labels[labelling.sample_rows] == UNLABELLED).nonzero()[0]
    if answered:
        open_rows = open_rows[[key_of(labelling.sample.texts[row]) not in answered for row in open_rows]]
    if not len(open_rows):
        return []
    considered = open_rows[draw(len(open_rows), MOST_CONSIDERED, labelling.recipe.random_seed)]
    batch = labelling.sample.select(considered)
    ranked = np.sort(labelling.model.probabilities(batch), axis=1)
    picked: dict[int, set[str]] = {}
    passed_over = []
    for post in np.argsort(ranked[:, -1] - ranked[:, -2], kind="stable").tolist():
        words = {word.text for word in batch.words(post) if word.kind == Kind.WORD}
        shared = (len(words & other) for other in picked.values())
        if len(words) < FEWEST_WORDS or max(shared, default=0) > MOST_SHARED * len(words):
            passed_over.append(post)
            continue
        picked[post] = words
        if len(picked) == HOW_MANY:
            break
    return [batch.texts[post] for post in [*picked, *passed_over][:HOW_MANY]]
