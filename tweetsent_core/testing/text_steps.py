"""The contract of every strategy, and of readers and the kinds that work on text."""

import dataclasses
import json
import pickle
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from tweetsent_core.authoring.specimen import FILLERS, Specimen
from tweetsent_core.errors import TweetsentError, UsageError
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.reader import Block, Reader
from tweetsent_core.io.source import Source
from tweetsent_core.model.file import decode, encode
from tweetsent_core.model.model import Model
from tweetsent_core.model.targets import Targeter, naming_posts
from tweetsent_core.packs.folder import installed_spellings
from tweetsent_core.params import build, describe
from tweetsent_core.strategy import Strategy
from tweetsent_core.text.chain import LONGEST_RESPELT
from tweetsent_core.text.mentions import Target
from tweetsent_core.text.ranking import Ranker
from tweetsent_core.text.scoring import Scorer
from tweetsent_core.text.tokens import CharacterNormalizer, Kind, Normalizer, Token, Tokenizer

REPEATABLE = "It must give the same answers every time: seed what is random."
Rows = list[int]


def require(holds: object, message: str) -> None:
    if not holds:
        raise AssertionError(message)


def same(a: Any, b: Any) -> bool:
    if isinstance(a, np.ndarray):
        return a.shape == b.shape and np.allclose(a, b, rtol=1e-4, atol=1e-6)
    return bool(a == b)


def as_table(values: Any, rows: int, columns: int, method: str) -> Any:
    table = np.asarray(values.toarray() if hasattr(values, "toarray") else values, float)
    wanted = (rows, columns)
    require(table.shape == wanted, f"{method} must return a row for each post: {wanted}, not {table.shape}.")
    require(np.isfinite(table).all(), f"{method} must not return NaN or infinity, even for an empty post.")
    return table


def as_shares(values: Any, rows: int, columns: int, method: str, may_abstain: bool = False) -> Any:
    table = as_table(values, rows, columns, method)
    sums = table.sum(axis=1)
    is_whole = np.isclose(sums, 1, atol=1e-4) | (may_abstain & (sums == 0))
    require((table >= 0).all() and is_whole.all(), f"{method} must return probabilities that add up to 1.")
    return table


def pickled(value: Any) -> Any:
    return pickle.loads(pickle.dumps(value))


def saved_and_loaded(strategy: Strategy) -> Any:
    files: dict[str, bytes] = {}
    return decode(json.loads(json.dumps(encode(strategy, files))), files.__getitem__)


def check_declaration(strategy: Strategy) -> None:
    cls, params = type(strategy), strategy.get_params(deep=False)
    # A dataclass with no docstring is given its signature as one.
    purpose = (cls.__doc__ or "").strip()
    require(purpose and not purpose.startswith(f"{cls.__name__}("), "It needs a docstring: its purpose.")
    own = {name for name, hint in cls.__annotations__.items() if "ClassVar" not in str(hint)}
    undeclared = {name for name in own - params.keys() if not name.endswith("_") and name[0] != "_"}
    require(not undeclared, f"Mark it with @dataclass, or recipes can't set {', '.join(sorted(undeclared))}.")
    marks = {field.name: object() for field in dataclasses.fields(cls)}
    try:
        stored = vars(cls(**marks))
    except Exception as error:
        raise AssertionError(f"The constructor must only store its parameters: {error!r}") from error
    require(stored == marks, "The constructor must only store its parameters, unchanged.")
    try:
        rebuilt = build(cls, yaml.safe_load(yaml.safe_dump(describe(strategy))), strategy.kind)
    except (TweetsentError, yaml.YAMLError) as error:
        raise AssertionError(f"Its parameters can't be written to a recipe and read back: {error}") from error
    require(rebuilt == strategy, "Its parameters change when written to a recipe and read back.")


def check_reader(reader: Reader, file: str | Path | None) -> None:
    if file is None:
        raise UsageError("A reader is checked on a file in its format. Pass file=, with two rows or more.")
    file = Path(file)
    is_dotted = all(ending.startswith(".") and ending == ending.lower() for ending in reader.extensions)
    require(is_dotted, "Its extensions must be a tuple of lower-case endings, such as ('.csv',).")
    if not file.is_file():
        raise UsageError(f"There is no file {file} to check the reader on.")
    source = Source(str(file), file, ReadOptions(), installed_spellings())
    schema = reader.schema(source)

    def read(size: int) -> list[tuple[int, Any]]:
        blocks = [block for block in reader.blocks(source, schema, size) if isinstance(block, Block)]
        for lines, table in blocks:
            require(table.schema.names == schema.names, "Every block must have the schema's columns.")
            require(
                len(lines) == table.num_rows <= size, "A block has at most `size` rows, each with a line."
            )
        return [pair for lines, table in blocks for pair in zip(lines, table.to_pylist(), strict=True)]

    rows = read(1000)
    require(rows, f"It read no row from {file}. It must be able to read a file more than once.")
    require(read(1) == rows, "It must read the same rows every time, whatever the size of a block.")
    require(min(line for line, _ in rows) >= 1, "Lines are counted from 1.")


def pieces(tokenizer: Tokenizer, specimen: Specimen, rows: Rows) -> list[Any]:
    cut, parts = tokenizer.prepare(specimen.language), tokenizer.prepare_parts(specimen.language)

    def written(texts: list[str]) -> list[tuple[str, int]]:
        return [(text[start:end], kind) for text in texts for start, end, kind in cut(text)]

    def checked(chunk: str) -> list[Any]:
        found, done = list(cut(chunk)), 0
        for start, end, kind in found:
            require(done <= start < end <= len(chunk), f"The pieces of {chunk!r} must be in it, in order.")
            require(Kind.END < kind < len(Kind.NAMES), f"{kind} is not a kind of token.")
            done = end
        *apart, last = parts(f"{chunk}\n")
        is_same = last == "\n" and written(apart) == written([chunk])
        require(is_same, f"The parts of {chunk!r} must give its pieces, and be followed by its line end.")
        return found

    return [[checked(chunk) for chunk in specimen.texts[row].split()] for row in rows]


def tokens(normalizer: Normalizer, specimen: Specimen, rows: Rows) -> list[Any]:
    analyzer = dataclasses.replace(specimen.analyzer(), normalizers={"checked": normalizer})
    batch = analyzer([specimen.texts[row] for row in rows])
    require(len(batch) == len(rows), "It must keep every post, and each post's END token.")
    for word in batch.vocabulary.words:
        require(word.text.split() == [word.text], f"A token must be one word, not {word.text!r}.")
    pieces = sum(len(piece.tokens) for text in batch.texts for piece in analyzer.chain.trace(text))
    has_spans = batch.origins[-1, 1] + 1 == pieces + len(rows)
    require(has_spans, "Every token must keep its span: make a new batch only with `Batch.replacing`.")
    return [(batch.words(post), batch.spans[batch.post == post].tolist()) for post in range(len(rows))]


def ranks(ranker: Ranker, specimen: Specimen, rows: Rows) -> Any:
    candidates = {word: 3 + place / 4 for place, word in enumerate(FILLERS)}
    scores = [ranker.scores([*specimen.texts[row].split(), "a"][0][:20], dict(candidates)) for row in rows]
    require(all(found.keys() == candidates.keys() for found in scores), "It must score every candidate.")
    word = FILLERS[0]
    alike = ranker.scores(f"{word}m", {word: 3.0, FILLERS[-1]: 3.0})
    require(alike[word] >= alike[FILLERS[-1]], "A higher score is better: subtract a distance.")
    return as_table(
        [[found[word] for word in candidates] for found in scores], len(rows), len(candidates), "scores"
    )


def scores(scorer: Scorer, specimen: Specimen, rows: Rows) -> Any:
    totals = as_table(scorer.score(specimen.batch(rows)).totals[:, None], len(rows), 1, "score")
    low, high = scorer.neutral_band()
    require(low <= high, "neutral_band must give the lower end first.")
    return np.hstack([totals, as_shares(scorer.probabilities(totals[:, 0]), len(rows), 3, "probabilities")])


def toward(targeter: Targeter, specimen: Specimen, rows: Rows) -> Any:
    """The target stands first, last, or both."""
    name, shapes = "Zuvira", ("{0} {1}", "{1} {0}", "{0}, {1} {0}")
    texts = [shapes[row % len(shapes)].format(name, specimen.texts[row]) for row in rows]
    posts = naming_posts(specimen.language, texts, [Target(name)] * len(rows))
    found = targeter.probabilities(Model(specimen.analyzer()), list(posts.values()))
    return as_shares(found, len(rows), 3, "probabilities")


def check_keeps_no_state(step: Tokenizer | Normalizer, specimen: Specimen) -> None:
    """The chain caches each word's result, which hides state. So the step's function is called directly."""
    chunks = [chunk for text in specimen.texts for chunk in text.split()]
    if isinstance(step, Tokenizer):
        cut = step.prepare(specimen.language)
        _require_stateless(step, cut, lambda chunk: list(cut(chunk)), chunks)
    elif isinstance(step, CharacterNormalizer):
        _require_stateless(step, step.replace, lambda chunk: step.pattern.sub(step.replace, chunk), chunks)
    elif step.token_kinds:
        rewrite, traced = step.prepare(specimen.language), specimen.analyzer().chain.trace
        written = [
            token
            for text in specimen.texts
            for piece in traced(text)
            for token in (Token(piece.original, piece.kind), *piece.tokens)
            if token.kind in step.token_kinds and len(token.text) <= LONGEST_RESPELT
        ]
        _require_stateless(step, rewrite, lambda token: _replacements(rewrite(token)), written)


def _replacements(found: Any) -> list[Token] | None:
    is_tokens = isinstance(found, Sequence) and all(isinstance(token, Token) for token in found)
    require(found is None or is_tokens, f"It must return None or a list of tokens, not {found!r}.")
    return None if found is None else list(found)


def _require_stateless(
    step: Strategy, function: object, call: Callable[[Any], Any], inputs: list[Any]
) -> None:
    advice = "It must keep no state from word to word. A step that needs neighbours is a PostNormalizer."
    first: dict[Any, Any] = {}

    def require_same(given: Any) -> None:
        found = call(given)
        require(first.setdefault(given, found) == found, f"{advice} Its answer for {given!r} changed.")

    for given in inputs:
        require_same(given)
    # State that no word here brings to light still shows as a variable that goes on changing.
    settled = _variables(step, function)
    for given in inputs[::-1]:
        require_same(given)
        require_same(given)
        require(_variables(step, function) == settled, f"{advice} A variable changed at {given!r}.")


def _variables(step: Strategy, function: object) -> list[object]:
    """Dicts and sets may be caches, so they don't count."""
    cells = [cell.cell_contents for cell in getattr(function, "__closure__", None) or ()]
    return [value for value in (*vars(step).values(), *cells) if isinstance(value, str | int | float | Token)]
