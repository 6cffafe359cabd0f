"""Keeps encodings and fine-tuned weights on disk, because they take minutes to compute."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from tweetsent.plugin import atomic_file, cache_folder

Vectors = NDArray[np.float32]
Weights = dict[str, NDArray[np.float16]]
# Each step is committed, so an interrupted run keeps what it had encoded.
POSTS_PER_STEP = 2048


def digest(*parts: bytes | str) -> str:
    total = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="replace") if isinstance(part, str) else part
        total.update(len(data).to_bytes(8) + data)
    return total.hexdigest()[:32]


def cached_vectors(
    network: str,
    texts: Sequence[str],
    compute: Callable[[list[str]], Vectors],
    advance: Callable[[int], None],
) -> Vectors:
    """One vector for each text. The cache holds hashes of the texts, never the texts."""
    found: dict[str, bytes] = {}
    with closing(sqlite3.connect(cache_folder() / f"encodings-{network}.sqlite", timeout=600)) as database:
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB)")
        for start in range(0, len(texts), POSTS_PER_STEP):
            step = texts[start : start + POSTS_PER_STEP]
            missing = []
            for text in dict.fromkeys(step):
                row = database.execute("SELECT vector FROM vectors WHERE key = ?", (digest(text),)).fetchone()
                if row:
                    found[text] = row[0]
                else:
                    missing.append(text)
            if missing:
                found |= {text: row.tobytes() for text, row in zip(missing, compute(missing), strict=True)}
                with database:
                    rows = [(digest(text), found[text]) for text in missing]
                    database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
            advance(len(step))
    return np.stack([np.frombuffer(found[text], np.float32) for text in texts])


def cached_weights(key: str, compute: Callable[[], Weights]) -> Weights:
    path = cache_folder() / f"weights-{key}.npz"
    if not path.exists():
        weights = compute()
        with atomic_file(path) as temporary, temporary.open("wb") as file:
            np.savez(file, **weights)  # type: ignore[arg-type]
    with np.load(path) as stored:
        return dict(stored)
