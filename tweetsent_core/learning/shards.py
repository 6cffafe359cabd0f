"""A pool of posts in shards on disk, and the work on one shard, which any process can do."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.errors import InputError
from tweetsent_core.io.arrays import string_array, text_table, to_arrow
from tweetsent_core.io.atomic import output_errors
from tweetsent_core.labels import LabelSet
from tweetsent_core.model.model import Model
from tweetsent_core.model.seeding import Expander, PoolInMemory, Shard, added
from tweetsent_core.params import describe
from tweetsent_core.registry import cache_salt
from tweetsent_core.text.analyzer import Analyzer, Part, load_batch, save_batch
from tweetsent_core.workers import Workers

# Fixed, so that sums are added in the same order however many workers there are.
SHARDS_PER_SUM = 8


class PoolPart(NamedTuple):
    table: pa.Table
    texts: list[str]
    authors: list[str]
    labels: Ints
    columns: Mapping[str, list[str]]
    """Those that the seeders read."""
    audited: Sequence[str] = ()
    """Posts with an audit's label. No label of theirs or of a copy, in any part, is learned from."""


@dataclass(frozen=True)
class ShardFiles:
    folder: Path
    number: int
    start: int
    size: int
    # Named after the posts and how they are read, so that an interrupted run's tokens are safe to reuse.
    tokens: Path

    @classmethod
    def write(cls, folder: Path, number: int, start: int, part: PoolPart, reading: str) -> "ShardFiles":
        """`reading` is the analyzer's `fingerprint`."""
        posts = pa.table({"text": string_array(part.texts), "author": string_array(part.authors)})
        digest = hashlib.sha256(reading.encode())
        for buffer in posts["text"].chunk(0).buffers()[1:]:
            digest.update(buffer)
        files = cls(folder, number, start, len(posts), folder / f"tokens-{digest.hexdigest()[:32]}.npz")
        for name, content in (("posts", posts), ("table", part.table), ("cells", text_table(part.columns))):
            with output_errors(folder), pa.ipc.new_file(str(files.path(name)), content.schema) as writer:
                writer.write_table(content)
        return files

    @property
    def rows(self) -> slice:
        return slice(self.start, self.start + self.size)

    def path(self, name: str) -> Path:
        return self.folder / f"{name}-{self.number}"

    def read(self, name: str) -> pa.Table:
        if not self.path(name).exists():
            raise InputError(
                f"A worker can't see {self.folder}. Write the results to storage that all workers share."
            )
        with pa.OSFile(str(self.path(name))) as file:
            return pa.ipc.open_file(file).read_all()

    def column(self, name: str, rows: Ints | None = None, file: str = "posts") -> list[str]:
        """The "text" or "author", or a seeder's column in "cells", of every post or of these rows."""
        cells = self.read(file)[name]
        return list((cells if rows is None else cells.take(to_arrow(rows))).to_pylist())

    def save(self, shard: Shard) -> None:
        arrays = shard._asdict()
        counts = arrays.pop("counts")
        parts = {name: getattr(counts, name) for name in ("data", "indices", "indptr", "shape")}
        with output_errors(self.folder), self.path("counts").open("wb") as file:
            np.savez(file, **parts, **arrays)

    def shard(self) -> Shard:
        from scipy import sparse

        with self.path("counts").open("rb") as file, np.load(file) as stored:
            parts = stored["data"], stored["indices"], stored["indptr"]
            counts = sparse.csr_matrix(parts, shape=tuple(stored["shape"]))
            return Shard(counts, *(stored[name] for name in Shard._fields[1:]))


def fingerprint(analyzer: Analyzer) -> str:
    """Changes whenever the same posts could be tokenised differently."""
    steps = [analyzer.tokenizer, dict(analyzer.normalizers)]
    described = json.dumps([version("tweetsent"), describe(steps), asdict(analyzer.language.tables)])
    return hashlib.sha256(described.encode()).hexdigest() + cache_salt(steps)


def tokenise(analyzer: Analyzer, files: ShardFiles) -> tuple[ShardFiles, bool]:
    """Also says whether an earlier run had done the work."""
    done = files.tokens.exists()
    if not done:
        save_batch(analyzer(files.column("text")), files.tokens)
    return files, done


def predict(model: Model, task: tuple[ShardFiles, Ints]) -> Floats:
    files, rows = task
    return model.probabilities(load_batch(model.analyzer, [Part(files.tokens, files.column("text"), rows)]))


def label(expander: Expander, files: ShardFiles) -> Floats:
    return np.asarray(expander.label(files.shard()), np.float32)


@dataclass
class PoolOnDisk:
    shards: Sequence[ShardFiles]
    workers: Workers
    label_set: LabelSet

    def sum(self, function: Callable[..., Sequence[Any]], *arguments: Any) -> list[Any]:
        groups = [self.shards[i : i + SHARDS_PER_SUM] for i in range(0, len(self.shards), SHARDS_PER_SUM)]
        return added(self.workers.map(_sum_over, (function, arguments), groups, local=len(groups) == 1))


def _sum_over(
    call: tuple[Callable[..., Sequence[Any]], tuple[Any, ...]], group: Sequence[ShardFiles]
) -> list[Any]:
    function, arguments = call
    return PoolInMemory([files.shard() for files in group]).sum(function, *arguments)
