"""A uniformly random sample of a pool, whose labels measure a model and never teach it."""

from typing import NamedTuple

import numpy as np

from tweetsent_core.io.arrays import to_arrow
from tweetsent_core.learning.labelling import Labelling

MOST_AUDITED = 300
# A small pool keeps the rest for teaching.
LARGEST_SHARE = 1 / 3
OWN_STREAM = 2**31


class AuditPost(NamedTuple):
    row: int
    """Its place in the pool, from 0 and through all the files."""
    text: str
    is_taught: bool
    """The model learned from a person's label for it, so it can't test that model."""


def draw_audit(labelling: Labelling) -> list[AuditPost]:
    """In random order, so any first part is a random sample too. A row draws the same lot in every run."""
    pool = labelling.pool
    lots = np.random.default_rng([labelling.recipe.random_seed, OWN_STREAM]).random(len(pool.empty))
    rows = (~pool.empty).nonzero()[0]
    rows = rows[np.argsort(lots[rows])[: min(MOST_AUDITED, int(len(rows) * LARGEST_SHARE))]]
    texts: dict[int, str] = {}
    for shard in pool.shards:
        own = rows[(rows >= shard.rows.start) & (rows < shard.rows.stop)]
        found = shard.read("posts")["text"].take(to_arrow(own - shard.start)).to_pylist()
        texts.update(zip(own.tolist(), found, strict=True))
    labelled = pool.is_labelled[labelling.sample_rows].nonzero()[0].tolist()
    taught = {labelling.sample.texts[post] for post in labelled}
    return [AuditPost(row, texts[row], texts[row] in taught) for row in rows.tolist()]
