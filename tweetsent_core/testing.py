"""Contract checks for packs and strategies. Each raises AssertionError, so any test runner can call it."""

import dataclasses
import json
import pickle
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from tweetsent_core.authoring.check import pack_faults
from tweetsent_core.authoring.draft import find_pack
from tweetsent_core.authoring.specimen import FILLERS, Specimen
from tweetsent_core.errors import TweetsentError, UsageError
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.reader import Block, Reader
from tweetsent_core.io.source import Source
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.model.classifiers import Classifier
from tweetsent_core.model.features import Feature, stack
from tweetsent_core.model.model import Model
from tweetsent_core.model.seeding import Expander, PoolInMemory, Posts, Seeder, Shard
from tweetsent_core.model.state import decode, encode
from tweetsent_core.packs.spellings import installed_spellings
from tweetsent_core.params import build, describe
from tweetsent_core.registry import registry
from tweetsent_core.strategy import Strategy, strategies_in
from tweetsent_core.text.ranking import Ranker
from tweetsent_core.text.scoring import Scorer
from tweetsent_core.text.tokens import Kind, Normalizer, Tokenizer

# Seeders, expanders and readers have done their work before a model is saved.
SAVED_KINDS = ("tokenizer", "normalizer", "ranker", "scorer", "feature", "classifier")
OTHER_LABELS = LabelSet(("joy", "anger", "sadness", "fear"))
Rows = list[int]


def assert_pack_ok(pack: str | Path) -> None:
    """The checks of `tweetsent pack check`, for an installed pack's code or a folder."""
    faults = pack_faults(find_pack(pack))
    _require(not faults, "\n".join(["The pack has faults:", *map(str, faults)]))


def assert_strategy_ok(
    kind: str,
    name: str,
    params: Mapping[str, Any] | None = None,
    *,
    lang: str = ANY_LANGUAGE,
    posts: Sequence[str] = (),
    file: str | Path | None = None,
) -> None:
    """Checks an installed strategy, built from `params` as a recipe would build it.

    It is run on invented posts in `lang`, and on any `posts` of your own. A reader is run on `file`.
    """
    cls = registry().strategy_class(kind, name)
    strategy = build(cls, {"name": name, **(params or {})}, kind)
    _check_declaration(strategy)
    if isinstance(strategy, Reader):
        if file is None:
            raise UsageError(
                "A reader is checked on a file in its format. Pass file=, with two rows or more."
            )
        _check_reader(strategy, Path(file))
    elif kind in _ANSWERS:
        specimen = Specimen(lang, posts)
        _check_behaviour(strategy, specimen)
        if isinstance(strategy, Classifier) and not any(s.sentiment_only for s in strategies_in(strategy)):
            _check_other_labels(strategy, specimen)


def _require(holds: object, message: str) -> None:
    if not holds:
        raise AssertionError(message)


def _check_declaration(strategy: Strategy) -> None:
    cls, params = type(strategy), strategy.get_params(deep=False)
    # A dataclass with no docstring is given its signature as one.
    purpose = (cls.__doc__ or "").strip()
    _require(purpose and not purpose.startswith(f"{cls.__name__}("), "It needs a docstring: its purpose.")
    own = {name for name, hint in cls.__annotations__.items() if "ClassVar" not in str(hint)}
    undeclared = {name for name in own - params.keys() if not name.endswith("_") and name[0] != "_"}
    _require(
        not undeclared, f"Mark it with @dataclass, or recipes can't set {', '.join(sorted(undeclared))}."
    )
    marks = {field.name: object() for field in dataclasses.fields(cls)}
    try:
        stored = vars(cls(**marks))
    except Exception as error:
        raise AssertionError(f"The constructor must only store its parameters: {error!r}") from error
    _require(stored == marks, "The constructor must only store its parameters, unchanged.")
    try:
        rebuilt = build(cls, yaml.safe_load(yaml.safe_dump(describe(strategy))), strategy.kind)
    except (TweetsentError, yaml.YAMLError) as error:
        raise AssertionError(f"Its parameters can't be written to a recipe and read back: {error}") from error
    _require(rebuilt == strategy, "Its parameters change when written to a recipe and read back.")


def _check_behaviour(given: Strategy, specimen: Specimen) -> None:
    everything, answer = specimen.everything, _ANSWERS[given.kind]
    described = describe(given)
    strategy = _fitted(given.unfitted(), specimen, everything)
    expected = answer(strategy, specimen, everything)
    _require(describe(strategy) == described, "Fitting or using it must not change its parameters.")

    def require_same(other: Strategy, rows: Rows, message: str) -> None:
        found = answer(other, specimen, rows)
        for row, value in zip(rows, found, strict=True):
            _require(_same(value, expected[row]), f"{message} It differs on {specimen.texts[row]!r}.")

    again = _fitted(given.unfitted(), specimen, everything)
    require_same(again, everything, "It must give the same answers every time: seed what is random.")
    for rows in (everything[::-1], everything[1::4], [0], everything[-1:]):
        require_same(strategy, rows, "A post's answer must not depend on the other posts in its batch.")
    used = _fitted(given.unfitted(), specimen, everything[len(everything) // 2 :])
    answer(used, specimen, everything)
    require_same(_fitted(used, specimen, everything), everything, "Fitting again must forget the first fit.")

    copies: dict[str, Callable[[Strategy], Any]] = {"sent to another process": _pickled}
    if strategy.kind in SAVED_KINDS:
        copies["saved in a model file"] = _saved_and_loaded
    for journey, copy in copies.items():
        message = f"It must work after being {journey}: keep plain learned state in attributes that end in _."
        try:
            require_same(copy(strategy), everything, message)
        except (TweetsentError, AttributeError, TypeError, pickle.PickleError) as error:
            raise AssertionError(f"{message} {error}") from error


def _check_other_labels(classifier: Classifier, specimen: Specimen) -> None:
    rows, size = specimen.everything, len(OTHER_LABELS)
    inputs, targets = _inputs(classifier, specimen, rows), np.eye(size)[np.array(rows) % size]
    try:
        fitted = classifier.unfitted().fit_targets(inputs, targets, OTHER_LABELS)
        _table(fitted.probabilities(inputs), rows, size, "probabilities")
    except Exception as error:
        raise AssertionError(f"It must learn any classes, or set sentiment_only = True. {error}") from error


def _pickled(strategy: Strategy) -> Any:
    return pickle.loads(pickle.dumps(strategy))


def _saved_and_loaded(strategy: Strategy) -> Any:
    files: dict[str, bytes] = {}
    return decode(json.loads(json.dumps(encode(strategy, files))), files.__getitem__)


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, np.ndarray):
        return a.shape == b.shape and np.allclose(a, b, rtol=1e-4, atol=1e-6)
    return bool(a == b)


def _fitted(strategy: Strategy, specimen: Specimen, rows: Rows) -> Strategy:
    fitted: object = strategy
    if isinstance(strategy, Feature):
        fitted = strategy.fit(specimen.batch(rows))
    elif isinstance(strategy, Seeder):
        fitted = strategy.fit(_posts(specimen, rows), 0)
    elif isinstance(strategy, Classifier):
        targets = np.eye(len(LABELS))[specimen.labels[rows]] * 0.94 + 0.02
        fitted = strategy.fit_targets(_inputs(strategy, specimen, rows), targets, LABELS)
    elif isinstance(strategy, Expander):
        if counted := strategy.counted():
            counted.fit(specimen.batch(rows))
        fitted = strategy.fit(PoolInMemory([_shard(strategy, specimen, rows[i::2]) for i in (0, 1)]))
        _require({"objective_", "stopped_"} <= vars(strategy).keys(), "fit must set objective_ and stopped_.")
    _require(fitted is strategy, "fit must return self.")
    return strategy


def _posts(specimen: Specimen, rows: Rows) -> Posts:
    batch, labels = specimen.batch(rows), np.where(np.array(rows) % 5, -1, specimen.labels[rows])
    return Posts(batch, [f"author{row % 4}" for row in rows], labels, Model(specimen.analyzer()))


def _inputs(classifier: Classifier, specimen: Specimen, rows: Rows) -> Any:
    texts = [specimen.texts[row] for row in rows]
    if classifier.reads_batch:
        return specimen.batch(rows)
    words = sorted({word for text in specimen.texts for word in text.split()})
    return stack([np.array([[text.split().count(word) for word in words] for text in texts])])


def _shard(expander: Expander, specimen: Specimen, rows: Rows) -> Shard:
    numbers = np.array(rows)
    seeds = np.eye(len(LABELS))[specimen.labels[rows]] * (numbers % 5 < 3)[:, None]
    return Shard.of(specimen.batch(rows), expander.counted(), seeds, numbers % 5 == 0, np.ones(len(rows)))


def _table(values: Any, rows: Rows, columns: int, method: str) -> Any:
    table = np.asarray(values.toarray() if hasattr(values, "toarray") else values, float)
    wanted = (len(rows), columns)
    _require(table.shape == wanted, f"{method} must return a row for each post: {wanted}, not {table.shape}.")
    _require(np.isfinite(table).all(), f"{method} must not return NaN or infinity, even for an empty post.")
    return table


def _shares(values: Any, rows: Rows, method: str, may_abstain: bool = False) -> Any:
    table = _table(values, rows, len(LABELS), method)
    sums = table.sum(axis=1)
    is_whole = np.isclose(sums, 1, atol=1e-4) | (may_abstain & (sums == 0))
    _require((table >= 0).all() and is_whole.all(), f"{method} must return probabilities that add up to 1.")
    return table


def _pieces(tokenizer: Tokenizer, specimen: Specimen, rows: Rows) -> list[Any]:
    cut = tokenizer.prepare(specimen.language)

    def pieces(chunk: str) -> list[Any]:
        found, done = list(cut(chunk)), 0
        for start, end, kind in found:
            _require(done <= start < end <= len(chunk), f"The pieces of {chunk!r} must be in it, in order.")
            _require(Kind.END < kind < len(Kind.NAMES), f"{kind} is not a kind of token.")
            done = end
        return found

    return [[pieces(chunk) for chunk in specimen.texts[row].split()] for row in rows]


def _tokens(normalizer: Normalizer, specimen: Specimen, rows: Rows) -> list[Any]:
    analyzer = dataclasses.replace(specimen.analyzer(), normalizers={"checked": normalizer})
    batch = analyzer([specimen.texts[row] for row in rows])
    _require(len(batch) == len(rows), "It must keep every post, and each post's END token.")
    for word in batch.vocabulary.words:
        _require(word.text.split() == [word.text], f"A token must be one word, not {word.text!r}.")
    pieces = sum(len(piece.tokens) for text in batch.texts for piece in analyzer.chain.trace(text))
    has_spans = batch.origins[-1, 1] + 1 == pieces + len(rows)
    _require(has_spans, "Every token must keep its span: make a new batch only with `Batch.replacing`.")
    return [(batch.words(post), batch.spans[batch.post == post].tolist()) for post in range(len(rows))]


def _ranks(ranker: Ranker, specimen: Specimen, rows: Rows) -> Any:
    candidates = {word: 3 + place / 4 for place, word in enumerate(FILLERS)}
    scores = [ranker.scores([*specimen.texts[row].split(), "a"][0][:20], dict(candidates)) for row in rows]
    _require(all(found.keys() == candidates.keys() for found in scores), "It must score every candidate.")
    return _table([[found[word] for word in candidates] for found in scores], rows, len(candidates), "scores")


def _scores(scorer: Scorer, specimen: Specimen, rows: Rows) -> Any:
    totals = _table(scorer.score(specimen.batch(rows)).totals[:, None], rows, 1, "score")
    return np.hstack([totals, _shares(scorer.probabilities(totals[:, 0]), rows, "probabilities")])


def _values(feature: Feature, specimen: Specimen, rows: Rows) -> Any:
    batch = specimen.batch(rows)
    values = stack([feature.transform(batch)])
    wanted = (len(rows), feature.width)
    _require(values.shape == wanted, f"transform must return posts by names(): {wanted}, not {values.shape}.")
    _require(
        np.isfinite(values.data).all(), "transform must not return NaN or infinity, even for an empty post."
    )
    # Hashed features are too wide to compare whole, and random weights tell any two rows apart.
    weights = np.random.default_rng(0).normal(size=(feature.width, len(LABELS))).astype(np.float32)
    weighed = np.asarray(values @ weights)
    agrees = np.allclose(feature.weigher(weights)(batch), weighed, rtol=1e-3, atol=1e-3)
    _require(agrees, "weigher(weights)(batch) must equal transform(batch) @ weights.")
    return weighed


def _votes(seeder: Seeder, specimen: Specimen, rows: Rows) -> Any:
    return _shares(seeder.vote(_posts(specimen, rows)), rows, "vote", may_abstain=True)


def _labels(expander: Expander, specimen: Specimen, rows: Rows) -> Any:
    shard = _shard(expander, specimen, rows)
    labels = _shares(expander.label(shard), rows, "label", may_abstain=True)
    _require(np.allclose(labels[shard.trusted], shard.seeds[shard.trusted]), "It must keep trusted seeds.")
    return labels


def _probabilities(classifier: Classifier, specimen: Specimen, rows: Rows) -> Any:
    return _shares(classifier.probabilities(_inputs(classifier, specimen, rows)), rows, "probabilities")


# For each kind, a function that checks the shape of a strategy's answers and returns one for each post.
_ANSWERS: dict[str, Callable[[Any, Specimen, Rows], Any]] = {
    "tokenizer": _pieces, "normalizer": _tokens, "ranker": _ranks, "scorer": _scores,
    "feature": _values, "seeder": _votes, "expander": _labels, "classifier": _probabilities,
}  # fmt: skip


def _check_reader(reader: Reader, file: Path) -> None:
    is_dotted = all(ending.startswith(".") and ending == ending.lower() for ending in reader.extensions)
    _require(is_dotted, "Its extensions must be a tuple of lower-case endings, such as ('.csv',).")
    if not file.is_file():
        raise UsageError(f"There is no file {file} to check the reader on.")
    source = Source(str(file), file, ReadOptions(), installed_spellings())
    schema = reader.schema(source)

    def read(size: int) -> list[tuple[int, Any]]:
        blocks = [block for block in reader.blocks(source, schema, size) if isinstance(block, Block)]
        for lines, table in blocks:
            _require(table.schema.names == schema.names, "Every block must have the schema's columns.")
            _require(
                len(lines) == table.num_rows <= size, "A block has at most `size` rows, each with a line."
            )
        return [pair for lines, table in blocks for pair in zip(lines, table.to_pylist(), strict=True)]

    rows = read(1000)
    _require(rows, f"It read no row from {file}. It must be able to read a file more than once.")
    _require(read(1) == rows, "It must read the same rows every time, whatever the size of a block.")
