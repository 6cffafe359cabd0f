"""A feed: the posts to monitor, with what is known about each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.arrays import Bools, Ints
from tweetsent_core.errors import InputError
from tweetsent_core.inputs import as_texts
from tweetsent_core.io.counts import parse_counts
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.times import parse_times
from tweetsent_core.packs.spellings import installed_spellings
from tweetsent_core.text.copies import marked_as_reposts, outer_reposts
from tweetsent_core.text.identity import files_of, first_rows, known
from tweetsent_core.text.intake import post_texts
from tweetsent_core.text.mentions import TargetNames, read_targets
from tweetsent_core.topics.entities import Entities, entities_of

Column = Iterable[object] | None


@dataclass
class Feed:
    """Every array has a value for each post. Several rows of the input may hold one post.

    A post that counts for several entities is there once for each, and all have the same `first_row`.
    """

    texts: list[str]
    ids: list[str]
    entities: Entities
    authors: list[str]
    times: NDArray[np.datetime64]
    reposts: Ints
    is_repost: Bools
    gold: list[str] | None
    first_row: Ints
    row_texts: list[str]
    """This and the next two have a value for each row."""
    post_of_row: Ints
    stamps: NDArray[np.datetime64]
    """The times as they read with no `--timezone`, so that a later run knows a post whichever it is given."""
    zone: str
    """Whose clocks `times` are by."""

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def further(self) -> range:
        """The places at which posts are there again, for a further entity."""
        return range(int(self.post_of_row.max()) + 1, len(self))


def make_feed(
    texts: Iterable[object],
    ids: Column,
    entities: Column,
    aliases: TargetNames,
    authors: Column,
    times: Column,
    reposts: Column,
    gold: Column,
    timezone: str | None = None,
    read: PostBatch | None = None,
) -> Feed:
    """`read` is the files that the columns came from, if any. It gives the times."""
    posts = post_texts(texts)
    if not any(map(str.strip, posts)):
        raise InputError("There are no posts to monitor: the input has no text.")

    def cells(name: str, values: Column) -> list[str]:
        if values is None:
            return [""] * len(posts)
        if len(found := as_texts(values)) != len(posts):
            raise InputError(f"There are {len(posts)} posts but {len(found)} {name}.")
        return [cell.strip() for cell in found]

    topics = None if gold is None else cells("gold topics", gold)
    if topics is not None and not any(topics):
        raise InputError("No post has a gold topic.")
    about, people = cells("entities", entities), known(cells("authors", authors))

    def times_in(zone: str | None) -> NDArray[np.datetime64]:
        if read is None:
            return parse_times(cells("times", times), installed_spellings(), zone=zone)
        return np.array(read.times(zone) or [""] * len(posts), "datetime64[s]")

    post_ids, stamps = cells("ids", ids), times_in(None)
    first = first_rows(post_ids, posts, about, people, stamps, files_of(read) if read else [""] * len(posts))
    rows, post_of_row = np.unique(first, return_inverse=True)

    def first_filled(values: list[str]) -> list[str]:
        if len(rows) == len(values):
            return values
        found = [""] * len(rows)
        for post, value in zip(post_of_row.tolist(), values, strict=True):
            found[post] = found[post] or value
        return found

    def largest(values: NDArray[Any]) -> NDArray[Any]:
        """A later export has more reposts, and one export may lack what another has."""
        found = values[rows]
        np.fmax.at(found, post_of_row, values)
        return found

    distinct = first_filled(posts)
    return Feed(
        distinct,
        first_filled(post_ids),
        entities_of(first_filled(about), read_targets(aliases)),
        first_filled(people),
        largest(stamps if timezone is None else times_in(timezone)),
        largest(parse_counts(cells("repost counts", reposts), installed_spellings())),
        largest(marked_as_reposts(posts) | (outer_reposts(read) if read else False)),
        topics and first_filled(topics),
        rows,
        posts,
        post_of_row,
        stamps,
        timezone or "UTC",
    )


def rows_by_number(numbers: Ints, count: int) -> list[Ints]:
    """For each number below `count`, the places that hold it, in order. Negative numbers are left out."""
    order = np.argsort(numbers, kind="stable")
    bounds = numbers[order].searchsorted(np.arange(count + 1)).tolist()
    return [order[bounds[number] : bounds[number + 1]] for number in range(count)]
