"""What tokenizers, normalizers, rankers, scorers and targeters make of some posts, checked on the way."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tweetsent_core.authoring.specimen import FILLERS, Specimen
from tweetsent_core.model.model import Model
from tweetsent_core.model.targets import Targeter, naming_posts
from tweetsent_core.strategy import Strategy
from tweetsent_core.testing.requirements import as_shares, as_table, require
from tweetsent_core.text.chain import LONGEST_RESPELT
from tweetsent_core.text.mentions import Target
from tweetsent_core.text.ranking import Ranker
from tweetsent_core.text.scoring import Scorer
from tweetsent_core.text.tokens import CharacterNormalizer, Kind, Normalizer, Token, Tokenizer

Rows = list[int]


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
