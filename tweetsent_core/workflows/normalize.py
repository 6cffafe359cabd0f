"""Shows posts as the models read them: in memory, in tables, and in files of one token a line."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.errors import UsageError
from tweetsent_core.inputs import ArrowTexts
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.source import Source, input_errors
from tweetsent_core.io.terminal import printable
from tweetsent_core.language import ANY_LANGUAGE, AUTO
from tweetsent_core.progress import stage
from tweetsent_core.recipe import Overrides, RecipeSource, load_recipe, override_pairs, recipe_language
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.chain import Traced
from tweetsent_core.text.detection import Detector, Group
from tweetsent_core.text.intake import checked_texts, post_text
from tweetsent_core.text.tokens import Kind
from tweetsent_core.workers import Workers

Left = list[tuple[Group, Sequence[str]]]
TOKEN_FILE = ".norm"


class TextNormalizer:
    """A recipe's tokenizer and normalizers, in one language or in whichever each post is in."""

    def __init__(
        self,
        lang: str = AUTO,
        recipe: RecipeSource = "rules",
        overrides: Overrides = (),
        word_files: Iterable[str | Path] = (),
    ) -> None:
        self.lang = recipe_language(recipe, lang)
        self._recipe = recipe, override_pairs(overrides), list(word_files)
        self._analyzers: dict[str, Analyzer] = {}
        if self.lang != AUTO:
            self._analyzer(self.lang)

    def normalize(self, texts: Iterable[object]) -> list[str]:
        """Each post's tokens, with a space between them."""
        return self._finished(*self._begun(texts))

    def normalize_parts(self, parts: Iterable[Iterable[object]], workers: Workers) -> Iterator[list[str]]:
        """`normalize` for each part, in order."""
        for begun in workers.map(TextNormalizer._begun, self, parts):
            yield self._finished(*begun)

    def trace(self, text: object) -> list[Traced]:
        """Each piece of a post: its span, what it became, and the steps that changed it."""
        return self._trace(post_text(text))

    def traces(self, texts: Sequence[str]) -> Iterator[tuple[int, list[Traced]]]:
        """Each post's row and trace, language by language."""
        texts = checked_texts(texts)
        for code, rows, _ in self._groups(texts):
            yield from zip(rows, self._analyzer(code).traces([texts[row] for row in rows]), strict=True)

    def normalize_tokens(self, tokens: Sequence[str]) -> Iterator[tuple[str, str, list[str]]]:
        """For one post that is already cut: each token, its normal form and the steps that changed it.

        As in MultiLexNorm, only words are rewritten: hashtags, emoticons and the rest stay as they are.
        Tokens that a step joins go on the first one's line, and the others' lines are empty.
        """
        post, start, done = " ".join(tokens), 0, 0
        words = deque(piece for piece in self._trace(post) if piece.kind == Kind.WORD)
        for token in tokens:
            normal, done, end, steps = "", max(start, done), start + len(token), list[str]()
            while words and words[0].start < end:
                piece = words.popleft()
                # A lone letter on a mark is part of a face or a code, such as `:d`.
                if piece.start == start or len(piece.original) > 1:
                    normal, done = normal + post[done : piece.start] + piece.normalized, piece.end
                    steps += piece.steps
            yield token, normal + post[done:end], steps
            start = end + 1

    def _trace(self, post: str) -> list[Traced]:
        return self._analyzer(self._groups([post])[0].code).trace(post)

    def _begun(self, texts: Iterable[object]) -> tuple[NDArray[np.object_], Left]:
        """Leaves the few posts of a rare language, so that not every worker loads its tables for them."""
        posts = self._detector.split(checked_texts(texts))
        done, left = np.empty(len(posts), object), Left()
        for group in self._groups(posts):
            if group.is_rare_among(len(posts)):
                left.append((group, posts.taken(group.rows)))
            else:
                done[group.rows] = self._analyzer(group.code)(posts.taken(group.rows)).joined()
        return done, left

    def _finished(self, done: NDArray[np.object_], left: Left) -> list[str]:
        for group, posts in left:
            done[group.rows] = self._analyzer(group.code)(posts).joined()
        return list(done.tolist())

    def _groups(self, posts: Sequence[str]) -> list[Group]:
        if self.lang != AUTO:
            return [Group(self.lang, range(len(posts)), True)]
        return self._detector.groups(posts, self._detector.codes, [ANY_LANGUAGE])

    def _analyzer(self, code: str) -> Analyzer:
        if code not in self._analyzers:
            recipe, overrides, word_files = self._recipe
            analyzer = load_recipe(recipe, code, overrides, word_files).analyzer
            self._analyzers[code] = replace(analyzer, keeps_handles=True)
        return self._analyzers[code]

    @cached_property
    def _detector(self) -> Detector:
        return Detector()


def normalize(
    texts: Iterable[object],
    lang: str = AUTO,
    recipe: RecipeSource = "rules",
    overrides: Overrides = (),
    word_files: Iterable[str | Path] = (),
) -> list[str]:
    """For many calls, or for a trace, make one `TextNormalizer`."""
    return TextNormalizer(lang, recipe, overrides, word_files).normalize(texts)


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
        from tweetsent_core.reading import read_posts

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
