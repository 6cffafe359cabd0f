"""Takes what the monitor needs from the columns of files."""

import numpy as np

from tweetsent_core.arrays import Bools
from tweetsent_core.errors import UsageError, choices
from tweetsent_core.io.arrays import filled_text
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.roles import candidates
from tweetsent_core.packs.spellings import installed_spellings
from tweetsent_core.text.mentions import TargetNames
from tweetsent_core.topics.feed import Feed, make_feed, marked_as_reposts


def feed_of(posts: PostBatch, aliases: TargetNames, gold_column: str | None) -> Feed:
    entities, authors, reposts = map(posts.column, ("entity", "author", "reposts"))
    ids, times, outer = _ids(posts), posts.times(), _outer_reposts(posts)
    gold = None if gold_column is None else _gold(posts, gold_column)
    return make_feed(
        posts.texts, ids, entities, aliases, authors, times, reposts, gold, outer, times_are_iso=True
    )


def _ids(posts: PostBatch) -> list[str]:
    """Where several columns could be the id, rows hold one post only if they agree in all of them."""
    ids: list[str] = []
    for rows, roles in posts.runs:
        names = [roles.columns["id"]] if "id" in roles.columns else []
        if "id" in roles.doubts:
            names = candidates("id", posts.table.column_names, installed_spellings())
        columns = [filled_text(posts.table[name].slice(len(ids), rows)).to_pylist() for name in names]
        ids += map(" ".join, zip(*columns, strict=True)) if columns else [""] * rows
    return ids


def _outer_reposts(posts: PostBatch) -> Bools:
    """In a platform's export the text to score is the original's, and only the outer one says RT."""
    marked = np.zeros(len(posts), bool)
    for name in {name for _, roles in posts.runs for name in roles.text_columns[1:]}:
        marked |= marked_as_reposts(filled_text(posts.table[name]).to_pylist())
    return marked


def _gold(posts: PostBatch, wanted: str) -> list[str]:
    names = posts.table.column_names
    found = candidates("label", names, installed_spellings(), wanted)
    if len(found) != 1:
        raise UsageError(
            f"There is no column '{wanted}', which --gold-column names. {choices(wanted, names)}"
        )
    return list(filled_text(posts.table[found[0]]).to_pylist())
