"""Picks the posts that a person is asked to label: some to audit the model, and others to teach it."""

from collections.abc import Collection, Sequence

from tweetsent_core.annotation import audit
from tweetsent_core.annotation.folder import AuditPost
from tweetsent_core.annotation.journal import key_of
from tweetsent_core.arrays import draw
from tweetsent_core.io.arrays import to_arrow
from tweetsent_core.labels import UNLABELLED
from tweetsent_core.learning.labelling import Labelling
from tweetsent_core.text.copies import copies_of

HOW_MANY, MOST_AUDITED = 200, 300
MOST_CONSIDERED = 20_000
# A small pool keeps the rest for teaching.
LARGEST_AUDITED_SHARE = 1 / 3


def audit_posts(labelling: Labelling) -> list[AuditPost]:
    pool, sample = labelling.pool, labelling.sample
    size = min(MOST_AUDITED, int((~pool.empty).sum() * LARGEST_AUDITED_SHARE))
    rows, found = audit.draw(~pool.empty, size, labelling.recipe.random_seed), dict[int, str]()
    for shard in pool.shards:
        own = rows[(rows >= shard.rows.start) & (rows < shard.rows.stop)]
        cells = shard.read("posts")["text"].take(to_arrow(own - shard.start)).to_pylist()
        found.update(zip(own.tolist(), cells, strict=True))
    texts = [found[row] for row in rows.tolist()]
    taught = [sample.texts[post] for post in pool.is_labelled[labelling.sample_rows].nonzero()[0].tolist()]
    return list(map(AuditPost, rows.tolist(), texts, copies_of(texts, taught).tolist()))


def worth_labelling(labelling: Labelling, audited: Sequence[str], answered: Collection[str]) -> list[str]:
    """As the recipe chooses them, from the posts with no label, no `answered` key and no copy `audited`."""
    recipe, sample = labelling.recipe, labelling.sample
    is_open = labelling.pool.labels[labelling.sample_rows] == UNLABELLED
    rows = (is_open & ~copies_of(sample.texts, audited)).nonzero()[0]
    if answered:
        rows = rows[[key_of(sample.texts[row]) not in answered for row in rows]]
    if not len(rows):
        return []
    batch = sample.select(rows[draw(len(rows), MOST_CONSIDERED, recipe.random_seed)])
    probabilities, count = labelling.model.probabilities(batch), min(HOW_MANY, len(batch))
    return [
        batch.texts[post] for post in recipe.choose.choose(batch, probabilities, count, recipe.random_seed)
    ]
