"""Normalises tables of posts, and MultiLexNorm's files of one token a line."""

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from tweetsent_core.errors import UsageError
from tweetsent_core.inputs import ArrowTexts
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.source import Source, input_errors
from tweetsent_core.io.terminal import printable
from tweetsent_core.progress import stage
from tweetsent_core.text.chain import Traced
from tweetsent_core.workers import Workers
from tweetsent_core.workflows.normalize import TextNormalizer

TOKEN_FILE = ".norm"


def normalize_files(
    paths: Sequence[str | Path],
    output: str | Path | None,
    normalizer: TextNormalizer | None = None,
    *,
    trace: bool = False,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int | None = None,
    other_inputs: Sequence[str | Path] = (),
) -> None:
    """A table gains `normalized`, and `trace` if asked. A .norm file gives `raw<TAB>normal` lines."""
    normalizer, inputs = normalizer or TextNormalizer(), options.protected([*paths, *other_inputs])
    kinds = {str(path).lower().removesuffix(".gz").endswith(TOKEN_FILE) for path in paths}
    if len(kinds) > 1:
        raise UsageError("Normalise .norm files and tables in separate runs.")
    if kinds == {True}:
        if output and Path(output).suffix.lower() in (".csv", ".jsonl", ".parquet", ".xlsx", ".gz"):
            raise UsageError(f"A {TOKEN_FILE} file gives plain lines. End the output's name in {TOKEN_FILE}.")
        lines = (line for path in paths for line in _token_lines(Path(path), normalizer, trace, options))
        if output is None or str(output) == "-":
            sys.stdout.writelines("\t".join(map(printable, cells)) + "\n" for cells in lines)
            return
        with (
            atomic_file(output, inputs) as draft,
            draft.open("w", encoding="utf-8", errors="replace") as file,
        ):
            file.writelines("\t".join(cells) + "\n" for cells in lines)
        return
    with Workers(jobs) as workers:
        workers.expect(paths, partial(TextNormalizer.normalize, texts=[""]), normalizer)
        # Imported here, so that Arrow loads while the workers start.
        from tweetsent_core.io.writers import table_writer, with_columns
        from tweetsent_core.packs.posts import read_posts

        waiting: deque[Any] = deque()

        def texts() -> Iterator[ArrowTexts]:
            for posts in read_posts(paths, options):
                waiting.append(posts.table)
                yield ArrowTexts(posts.text_array)

        if trace:
            parts = workers.map(_with_trace, normalizer, texts())
        else:
            parts = ({"normalized": posts} for posts in normalizer.normalize_parts(texts(), workers))
        with table_writer(output, inputs) as writer, stage("Normalising") as advance:
            for number, added in enumerate(parts):
                writer.write(with_columns(waiting.popleft(), added, warn=number == 0))
                advance(len(added["normalized"]))


def _with_trace(normalizer: TextNormalizer, texts: Sequence[str]) -> dict[str, list[str]]:
    changes = {row: _changes(pieces) for row, pieces in normalizer.traces(texts)}
    return {"normalized": normalizer.normalize(texts), "trace": [changes[row] for row in range(len(texts))]}


def _changes(pieces: list[Traced]) -> str:
    return "; ".join(
        f"{piece.start}-{piece.end} {piece.original} → {piece.normalized} ({', '.join(piece.steps)})"
        for piece in pieces
        if piece.steps
    )


def _token_lines(
    path: Path, normalizer: TextNormalizer, trace: bool, options: ReadOptions
) -> Iterator[list[str]]:
    with input_errors(str(path)), Source(str(path), path, options).open_text() as file:
        lines = [line.rstrip("\r\n").split("\t")[0] for line in file]
    for is_post, group in groupby(lines, key=lambda line: bool(line.strip())):
        tokens = list(group)
        if not is_post:
            yield from ([] for _ in tokens)
            continue
        for raw, normal, steps in normalizer.normalize_tokens(tokens):
            yield [raw, normal, ", ".join(steps)] if trace else [raw, normal]
