"""Shows posts as the models read them: in memory, in tables, and in files of one token a line."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.errors import UsageError
from tweetsent_core.in_parts import InParts, Part, add_columns
from tweetsent_core.inputs import Files, Overrides, Post, is_one_post, one_post
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.source import Source, input_errors
from tweetsent_core.io.terminal import printable
from tweetsent_core.kept import with_kept
from tweetsent_core.language import ANY_LANGUAGE, AUTO
from tweetsent_core.public import public
from tweetsent_core.recipe import RecipeSource, load_recipe, recipe_language
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.chain import Traced
from tweetsent_core.text.detection import Detector, Group
from tweetsent_core.text.intake import checked_texts, post_text
from tweetsent_core.text.tokens import Kind
from tweetsent_core.views import Shown
from tweetsent_core.workers import Workers

TOKEN_FILE = ".norm"


@public
class TextNormalizer(InParts[NDArray[np.object_]], Shown):
    """Repair the spelling of posts as the models do, and trace what changed.

    Args:
        lang: A pack's code, or "auto" to detect each post's language.
        recipe: The recipe whose tokenizer and normalizers to use: a name, a YAML file or a dict.
        overrides: Changes to the recipe, as a dict or as `key=value` strings.
        word_files: Files of your own slang and protected words.

    Attributes:
        lang: The language that every post is read in, or "auto".

    Example:
        >>> tweetsent.TextNormalizer("id").normalize("yg bagusss")
        'yang bagus'
    """

    def __init__(
        self,
        lang: str = AUTO,
        recipe: RecipeSource = "rules",
        overrides: Overrides = (),
        word_files: Files = (),
    ) -> None:
        self.lang = recipe_language(recipe, lang)
        self._recipe = recipe, overrides, word_files
        self._analyzers: dict[str, Analyzer] = {}
        if self.lang != AUTO:
            self._analyzer(self.lang)

    @overload
    def normalize(self, texts: Post) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def normalize(self, texts: Iterable[object]) -> list[str]: ...
    @public
    def normalize(self, texts: Any) -> str | list[str]:
        """Return one post, or each of many, as its normalised tokens with a space between them.

        Args:
            texts: A post, or a list, Series or Arrow array of posts.

        Example:
            >>> tweetsent.TextNormalizer("en").normalize(["sooo goood"])
            ['so good']
        """
        if is_one_post(texts):
            return self.normalize([texts])[0]
        return list(self._of_part((checked_texts(texts), None)).tolist())

    @public
    def trace(self, text: object) -> list[Traced]:
        """List each piece of a post: its span, what it became, and the steps that changed it.

        Args:
            text: One post.

        Example:
            >>> [(piece.original, piece.normalized) for piece in tweetsent.TextNormalizer("en").trace("sooo")]
            [('sooo', 'so')]
        """
        return self._trace(post_text(one_post(text)))

    def traces(self, texts: Sequence[str]) -> Iterator[tuple[int, list[Traced]]]:
        """Yield each post's row and trace, language by language.

        Args:
            texts: The posts.
        """
        texts = checked_texts(texts)
        for code, rows, _ in self._groups(texts):
            yield from zip(rows, self._analyzer(code).traces([texts[row] for row in rows]), strict=True)

    def normalize_tokens(self, tokens: Sequence[str]) -> Iterator[tuple[str, str, list[str]]]:
        """Yield each token of a post that is already cut, its normal form and the steps that changed it.

        As in MultiLexNorm, only words are rewritten: hashtags, emoticons and the rest stay as they are.
        Tokens that a step joins go on the first one's line, and the others' lines are empty.

        Args:
            tokens: The post's tokens.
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

    def _headline(self) -> str:
        return f"normalises posts in {', '.join(self._detector.codes) if self.lang == AUTO else self.lang}"

    def _of_part(self, part: Part) -> NDArray[np.object_]:
        posts = self._detector.split(part[0])
        found = np.empty(len(posts), object)
        for code, rows, _ in self._groups(posts):
            found[rows] = self._analyzer(code)(posts.taken(rows)).joined()
        return found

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


@overload
def normalize(  # type: ignore[overload-overlap]
    texts: Post,
    lang: str = AUTO,
    recipe: RecipeSource = "rules",
    overrides: Overrides = (),
    word_files: Files = (),
) -> str: ...
@overload
def normalize(
    texts: Iterable[object],
    lang: str = AUTO,
    recipe: RecipeSource = "rules",
    overrides: Overrides = (),
    word_files: Files = (),
) -> list[str]: ...
def normalize(
    texts: Any,
    lang: str = AUTO,
    recipe: RecipeSource = "rules",
    overrides: Overrides = (),
    word_files: Files = (),
) -> str | list[str]:
    """Repair the spelling of one post, or many: slang, stretched letters, typos and the like.

    The tables stay loaded between calls, until one of their files changes.

    Args:
        texts: A post, or a list, Series or Arrow array of posts.
        lang: A pack's code, or "auto" to detect each post's language.
        recipe: The recipe whose tokenizer and normalizers to use: a name, a YAML file or a dict.
        overrides: Changes to the recipe, as a dict or as `key=value` strings.
        word_files: Files of your own slang and protected words.

    Returns:
        A post's tokens with a space between them; for many posts, a list of those.

    Example:
        >>> tweetsent.normalize("sooo goood", "en")
        'so good'
    """
    choice = lang, recipe, overrides, word_files
    found: str | list[str] = with_kept(TextNormalizer, choice, lambda kept: kept.normalize(texts))
    return found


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
    """Repair the spelling of the posts in some files, and write every row with a `normalized` column.

    Args:
        paths: Tables of posts, or .norm files with a token on each line, which give `raw<TAB>normal` lines.
        output: The file to write, or None for standard output.
        normalizer: The language and recipe to use. By default, the rules of each post's language.
        trace: Whether to add the steps that changed each token.
        options: How to read the files.
        jobs: How many processes to use. By default, every core for a large input.
        other_inputs: More files that `output` must never replace.

    Example:
        >>> tweetsent.normalize_files(["posts.csv"], "normalized.csv", tweetsent.TextNormalizer("en"))
    """
    normalizer = normalizer or TextNormalizer()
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
            atomic_file(output, options.protected([*paths, *other_inputs])) as draft,
            draft.open("w", encoding="utf-8", errors="replace") as file,
        ):
            file.writelines("\t".join(cells) + "\n" for cells in lines)
        return

    def columns_for(parts: Iterator[Part]) -> Iterator[dict[str, list[str]]]:
        if trace:
            return workers.map(_with_trace, normalizer, (texts for texts, _ in parts))
        return ({"normalized": posts.tolist()} for posts in normalizer.in_parts(parts, workers))

    with Workers(jobs) as workers:
        normalizer.expect(paths, workers)
        add_columns(paths, output, options, other_inputs, "Normalising", columns_for)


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
