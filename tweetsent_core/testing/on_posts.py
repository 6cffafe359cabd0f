"""The contract of the kinds that give an answer for each post."""

import dataclasses
import pickle
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tweetsent_core.errors import TweetsentError
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.model.classifiers import Classifier
from tweetsent_core.model.features import Feature, stack
from tweetsent_core.model.model import Model
from tweetsent_core.model.seeding import Expander, Seeder
from tweetsent_core.model.targets import Targeter, naming_posts
from tweetsent_core.params import describe
from tweetsent_core.strategy import Strategy, strategies_in
from tweetsent_core.testing.contract import (
    FILLERS,
    REPEATABLE,
    Examples,
    Rows,
    as_table,
    pickled,
    require,
    same,
    saved_and_loaded,
)
from tweetsent_core.text.chain import LONGEST_RESPELT
from tweetsent_core.text.mentions import Target
from tweetsent_core.text.ranking import Ranker
from tweetsent_core.text.scoring import Scorer
from tweetsent_core.text.tokens import CharacterNormalizer, Kind, Normalizer, Token, Tokenizer

OTHER_LABELS = LabelSet(("joy", "anger", "sadness", "fear"))


def check(given: Strategy, lang: str, posts: Sequence[str]) -> None:
    examples = Examples(lang, posts)
    if isinstance(given, Tokenizer | Normalizer):
        _check_keeps_no_state(given.unfitted(), examples)
    _check_behaviour(given, examples)
    has_classes = given.kind in ("seeder", "expander", "classifier")
    if has_classes and not any(each.sentiment_only for each in strategies_in(given)):
        examples, rows = Examples(lang, posts, OTHER_LABELS), examples.everything
        try:
            ANSWERS[given.kind](examples.fit(given.unfitted(), rows), examples, rows)
        except Exception as error:
            # A seeder that reads a file is tied to that file's classes, and rightly refuses others.
            if not (isinstance(error, TweetsentError) and given.kind == "seeder"):
                advice = "It must learn any classes, or set sentiment_only = True."
                raise AssertionError(f"{advice} {error}") from error


def _check_behaviour(given: Strategy, examples: Examples) -> None:
    everything, texts, answer = examples.everything, examples.texts, ANSWERS[given.kind]
    described = describe(given)
    strategy = examples.fit(given.unfitted(), everything)
    expected = answer(strategy, examples, everything)
    require(describe(strategy) == described, "Fitting or using it must not change its parameters.")

    def require_same(other: Strategy, rows: Rows, message: str) -> None:
        for row, value in zip(rows, answer(other, examples, rows), strict=True):
            require(same(value, expected[row]), f"{message} It differs on {texts[row]!r}.")

    require_same(examples.fit(given.unfitted(), everything), everything, REPEATABLE)
    for rows in (everything[::-1], everything[1::4], [0], everything[-1:]):
        require_same(strategy, rows, "A post's answer must not depend on the other posts in its batch.")
    used = examples.fit(given.unfitted(), everything[len(everything) // 2 :])
    answer(used, examples, everything)
    require_same(examples.fit(used, everything), everything, "Fitting again must forget the first fit.")
    if given.kind == "expander":
        message = "The number of shards must not matter: give pool.sum totals, not means."
        require_same(examples.fit(given.unfitted(), everything, shards=5), everything, message)

    copies: dict[str, Callable[[Strategy], Any]] = {"sent to another process": pickled}
    # A model file holds none of these.
    if given.kind not in ("seeder", "expander", "targeter"):
        copies["saved in a model file"] = saved_and_loaded
    for journey, copy in copies.items():
        message = f"It must work after being {journey}: keep plain learned state in attributes that end in _."
        try:
            require_same(copy(strategy), everything, message)
        except (TweetsentError, AttributeError, TypeError, pickle.PickleError) as error:
            raise AssertionError(f"{message} {error}") from error


def _pieces(tokenizer: Tokenizer, examples: Examples, rows: Rows) -> list[Any]:
    cut, parts = tokenizer.prepare(examples.language), tokenizer.prepare_parts(examples.language)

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

    return [[checked(chunk) for chunk in examples.texts[row].split()] for row in rows]


def _tokens(normalizer: Normalizer, examples: Examples, rows: Rows) -> list[Any]:
    analyzer = dataclasses.replace(examples.analyzer(), normalizers={"checked": normalizer})
    batch = analyzer([examples.texts[row] for row in rows])
    require(len(batch) == len(rows), "It must keep every post, and each post's END token.")
    for word in batch.vocabulary.words:
        require(word.text.split() == [word.text], f"A token must be one word, not {word.text!r}.")
    pieces = sum(len(piece.tokens) for text in batch.texts for piece in analyzer.chain.trace(text))
    has_spans = batch.origins[-1, 1] + 1 == pieces + len(rows)
    require(has_spans, "Every token must keep its span: make a new batch only with `Batch.replacing`.")
    return [(batch.words(post), batch.spans[batch.post == post].tolist()) for post in range(len(rows))]


def _ranks(ranker: Ranker, examples: Examples, rows: Rows) -> Any:
    candidates = {word: 3 + place / 4 for place, word in enumerate(FILLERS)}
    scores = [ranker.scores([*examples.texts[row].split(), "a"][0][:20], dict(candidates)) for row in rows]
    require(all(found.keys() == candidates.keys() for found in scores), "It must score every candidate.")
    word = FILLERS[0]
    alike = ranker.scores(f"{word}m", {word: 3.0, FILLERS[-1]: 3.0})
    require(alike[word] >= alike[FILLERS[-1]], "A higher score is better: subtract a distance.")
    table = [[found[word] for word in candidates] for found in scores]
    return as_table(table, len(rows), len(candidates), "scores")


def _scores(scorer: Scorer, examples: Examples, rows: Rows) -> Any:
    totals = as_table(scorer.score(examples.batch(rows)).totals[:, None], len(rows), 1, "score")
    low, high = scorer.neutral_band()
    require(low <= high, "neutral_band must give the lower end first.")
    probabilities = examples.probabilities(scorer.probabilities(totals[:, 0]), rows, "probabilities")
    return np.hstack([totals, probabilities])


def _toward(targeter: Targeter, examples: Examples, rows: Rows) -> Any:
    """The target stands first, last, or both."""
    name, shapes = "Zuvira", ("{0} {1}", "{1} {0}", "{0}, {1} {0}")
    texts = [shapes[row % len(shapes)].format(name, examples.texts[row]) for row in rows]
    posts = naming_posts(examples.language, texts, [Target(name)] * len(rows))
    found = targeter.probabilities(Model(examples.analyzer()), list(posts.values()))
    return examples.probabilities(found, rows, "probabilities")


def _values(feature: Feature, examples: Examples, rows: Rows) -> Any:
    batch = examples.batch(rows)
    values = stack([feature.transform(batch)])
    wanted = (len(rows), feature.width)
    require(values.shape == wanted, f"transform must return posts by names(): {wanted}, not {values.shape}.")
    is_finite = np.isfinite(values.data).all()
    require(is_finite, "transform must not return NaN or infinity, even for an empty post.")
    # Hashed features are too wide to compare whole, and random weights tell any two rows apart.
    weights = np.random.default_rng(0).normal(size=(feature.width, len(LABELS))).astype(np.float32)
    weighed = np.asarray(values @ weights)
    agrees = np.allclose(feature.weigher(weights)(batch), weighed, rtol=1e-3, atol=1e-3)
    require(agrees, "weigher(weights)(batch) must equal transform(batch) @ weights.")
    if factors := feature.factored(batch):
        agrees = factors.shape == wanted and np.allclose(factors @ weights, weighed, rtol=1e-3, atol=1e-3)
        require(agrees, "The product of factored(batch) must equal transform(batch).")
    return weighed


def _votes(seeder: Seeder, examples: Examples, rows: Rows) -> Any:
    return examples.probabilities(seeder.vote(examples.posts(seeder, rows)), rows, "vote", may_abstain=True)


def _labels(expander: Expander, examples: Examples, rows: Rows) -> Any:
    labelled = expander.label(examples.shard(expander, rows))
    found = examples.probabilities(labelled, rows, "label", may_abstain=True)
    shard = examples.shard(expander, rows)  # afresh, since `label` may have changed its own
    require(np.allclose(found[shard.trusted], shard.seeds[shard.trusted]), "It must keep trusted seeds.")
    return found


def _probabilities(classifier: Classifier, examples: Examples, rows: Rows) -> Any:
    found = classifier.probabilities(examples.inputs(classifier, rows))
    return examples.probabilities(found, rows, "probabilities")


def _check_keeps_no_state(step: Tokenizer | Normalizer, examples: Examples) -> None:
    """The chain caches each word's result, which hides state. So the step's function is called directly."""
    chunks = [chunk for text in examples.texts for chunk in text.split()]
    if isinstance(step, Tokenizer):
        cut = step.prepare(examples.language)
        _require_stateless(step, cut, lambda chunk: list(cut(chunk)), chunks)
    elif isinstance(step, CharacterNormalizer):
        _require_stateless(step, step.replace, lambda chunk: step.pattern.sub(step.replace, chunk), chunks)
    elif step.token_kinds:
        rewrite, traced = step.prepare(examples.language), examples.analyzer().chain.trace
        written = [
            token
            for text in examples.texts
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


# For each kind, a function that checks the shape of a strategy's answers and returns one for each post.
ANSWERS: dict[str, Callable[[Any, Examples, Rows], Any]] = {
    "tokenizer": _pieces,
    "normalizer": _tokens,
    "ranker": _ranks,
    "scorer": _scores,
    "targeter": _toward,
    "feature": _values,
    "seeder": _votes,
    "expander": _labels,
    "classifier": _probabilities,
}
