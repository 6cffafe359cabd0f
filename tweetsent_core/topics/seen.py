"""Which posts an earlier run has counted, so that overlapping exports are no growth."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.arrays import Bools
from tweetsent_core.topics.feed import Feed

HASH_BYTES, LETTERS = 6, "S8"
MOST_POSTS, MOST_RUNS = 200_000, 14
Hashes = NDArray[np.bytes_]


def post_hashes(feed: Feed) -> Hashes:
    """A post with neither id nor time has none: the same words on another day may be another post."""
    times = np.where(np.isnat(feed.stamps), 0, feed.stamps.astype(np.int64))[feed.first_row].tolist()
    names = [feed.entities.names[entity] for entity in feed.entities.of_post.tolist()]
    hashes = (
        _hash(f"{post_id or (time, author)} {entity} {text}") if post_id or time else b""
        for post_id, time, author, entity, text in zip(
            feed.ids, times, feed.authors, names, feed.texts, strict=True
        )
    )
    return np.fromiter(hashes, LETTERS)


def not_seen(hashes: Hashes, seen: Sequence[str]) -> Bools:
    old = set(_split("".join(seen)))
    return np.array([each not in old for each in hashes.tolist()], bool)


def with_seen(hashes: Hashes, times: NDArray[np.datetime64], seen: Sequence[str]) -> list[str]:
    """If not all fit, the latest posts stay: they are the ones that the next export repeats."""
    latest = hashes[np.argsort(times, kind="stable")[::-1]].tolist()
    kept, runs = {b""}, []
    for run in [latest, *map(_split, seen[: MOST_RUNS - 1])]:
        fresh = [each for each in dict.fromkeys(run) if each not in kept][: MOST_POSTS + 1 - len(kept)]
        kept.update(fresh)
        runs.append(b"".join(fresh).decode())
    return list(filter(None, runs))


def _hash(text: str) -> bytes:
    return b64encode(blake2b(text.encode(errors="replace"), digest_size=HASH_BYTES).digest())


def _split(run: str) -> list[bytes]:
    return list(np.frombuffer(run.encode(), LETTERS).tolist())
