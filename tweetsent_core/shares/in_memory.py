"""Gives a caller's lists the shape that files have once they are read."""

from collections.abc import Iterable, Mapping

import pyarrow as pa

from tweetsent_core.errors import InputError
from tweetsent_core.inputs import as_texts
from tweetsent_core.io.arrays import string_array
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.roles import FileRoles
from tweetsent_core.labels import UNLABELLED, LabelSet
from tweetsent_core.learning.labelled import parse_labels
from tweetsent_core.packs.spellings import installed_spellings
from tweetsent_core.shares.audit import Audit
from tweetsent_core.text.intake import post_texts

GROUP = "group"
Column = Iterable[object] | None


def batch_of(
    texts: Iterable[object], groups: Column = None, times: Column = None, topics: Column = None
) -> PostBatch:
    posts = string_array(post_texts(texts))
    given = {GROUP: groups, "time": times, "topic": topics}
    more = {name: _one_each(values, len(posts), name) for name, values in given.items() if values is not None}
    table = pa.table({"text": posts, **{name: string_array(cells) for name, cells in more.items()}})
    roles = FileRoles(columns={role: role for role in ("text", "time") if role in table.column_names})
    return PostBatch(table, posts, roles.columns, [(len(posts), roles)], installed_spellings())


def audit_of(
    posts: PostBatch, labels: Iterable[object], mapping: Mapping[str, str] | None, label_set: LabelSet
) -> Audit:
    classes = parse_labels(_one_each(labels, len(posts), "audit"), mapping, label_set)
    rows = (classes != UNLABELLED).nonzero()[0].tolist()
    keys, texts = [str(row + 1) for row in rows], [posts.texts[row] for row in rows]
    return Audit("The audit", keys, False, texts, classes[rows])


def _one_each(values: Iterable[object], posts: int, name: str) -> list[str]:
    if len(cells := as_texts(values)) != posts:
        raise InputError(f"There are {posts:,} posts but {len(cells):,} {name} values.")
    return cells
