"""Which posts an earlier run has counted, so that overlapping exports are no growth."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.arrays import Bools
from tweetsent_core.topics.feed import Feed

HASH_BYTES, HASH_LETTERS = 6, 8
MOST_POSTS, MOST_RUNS = 200_000, 14


def post_hashes(feed: Feed) -> list[str]:
    """A post with neither id nor time has "": the same words on another day may be another post."""
    times = np.where(np.isnat(feed.times), 0, feed.times.astype(np.int64)).tolist()
    names = [feed.entities.names[entity] for entity in feed.entities.of_post.tolist()]
    return [
        _hash(f"{post_id or (time, author)} {entity} {text}") if post_id or time else ""
        for post_id, time, author, entity, text in zip(
            feed.ids, times, feed.authors, names, feed.texts, strict=True
        )
    ]


def not_seen(hashes: Sequence[str], seen: Sequence[str]) -> Bools:
    old = {each for run in seen for each in _split(run)}
    return np.array([each not in old for each in hashes], bool)


def with_seen(hashes: Sequence[str], times: NDArray[np.datetime64], seen: Sequence[str]) -> list[str]:
    """If not all fit, the latest posts stay: they are the ones that the next export repeats."""
    latest = [hashes[post] for post in np.argsort(times, kind="stable")[::-1].tolist()]
    kept, runs = {""}, []
    for run in [latest, *map(_split, seen[: MOST_RUNS - 1])]:
        fresh = [each for each in dict.fromkeys(run) if each not in kept][: MOST_POSTS + 1 - len(kept)]
        kept.update(fresh)
        runs.append("".join(fresh))
    return list(filter(None, runs))


def _hash(text: str) -> str:
    return b64encode(blake2b(text.encode(errors="replace"), digest_size=HASH_BYTES).digest()).decode()


def _split(run: str) -> list[str]:
    return [run[start : start + HASH_LETTERS] for start in range(0, len(run), HASH_LETTERS)]
