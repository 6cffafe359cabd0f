"""Picks the posts that a person is asked to label."""

from collections.abc import Collection

from tweetsent_core.arrays import draw
from tweetsent_core.labels import UNLABELLED
from tweetsent_core.learning.labelling import Labelling
from tweetsent_core.learning.store import key_of

HOW_MANY = 200
MOST_CONSIDERED = 20_000


def worth_labelling(labelling: Labelling, answered: Collection[str] = ()) -> list[str]:
    """As the recipe chooses them, from the posts with no label and none of the `answered` keys."""
    recipe, sample = labelling.recipe, labelling.sample
    rows = (labelling.pool.labels[labelling.sample_rows] == UNLABELLED).nonzero()[0]
    if answered:
        rows = rows[[key_of(sample.texts[row]) not in answered for row in rows]]
    if not len(rows):
        return []
    batch = sample.select(rows[draw(len(rows), MOST_CONSIDERED, recipe.random_seed)])
    probabilities, count = labelling.model.probabilities(batch), min(HOW_MANY, len(batch))
    return [
        batch.texts[post] for post in recipe.choose.choose(batch, probabilities, count, recipe.random_seed)
    ]
