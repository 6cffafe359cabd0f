"""Reads files of posts with the spellings of the installed packs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.posts import PostBatch, joined, post_batches
from tweetsent_core.packs.folder import installed_spellings


def read_posts(
    paths: Sequence[str | Path], options: ReadOptions = DEFAULT_OPTIONS, batch_rows: int = 20_000
) -> Iterator[PostBatch]:
    return post_batches(paths, options, installed_spellings(), batch_rows)


def read_all(paths: Sequence[str | Path], options: ReadOptions = DEFAULT_OPTIONS) -> PostBatch:
    return joined(list(read_posts(paths, options)))
