"""What every strategy must do, and what the checks of each kind share, such as invented posts to fit on."""

import dataclasses
import json
import pickle
import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import yaml

from tweetsent_core.arrays import Floats
from tweetsent_core.errors import TweetsentError
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.labels import LABELS, LabelSet, one_hot
from tweetsent_core.language import Language
from tweetsent_core.model.classifiers import Classifier
from tweetsent_core.model.features import Feature, stack
from tweetsent_core.model.file import decode, encode
from tweetsent_core.model.model import Model
from tweetsent_core.model.seeding import Expander, PoolInMemory, Posts, Seeder, Shard
from tweetsent_core.packs.folder import RESOURCES
from tweetsent_core.params import build, describe
from tweetsent_core.recipe import load_recipe
from tweetsent_core.strategy import Strategy
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.batch import Batch

REPEATABLE = "It must give the same answers every time: seed what is random."

POSTS = 120
INVENTED = read_mapping(RESOURCES / "authoring" / "examples.yaml")
FILLERS, LONG_WORD = INVENTED["fillers"], "a" * 300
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


class Examples:
    """Negative, neutral and positive posts by turns, and then some awkward ones."""

    def __init__(self, lang: str, posts: Sequence[str] = (), label_set: LabelSet = LABELS) -> None:
        self._steps = load_recipe("rules", lang).analyzer
        tables = self._steps.language.tables
        if not tables.lexicon:
            lexicon = {word: (score, None) for word, score in INVENTED["lexicon"].items()}
            tables = dataclasses.replace(tables, lexicon=dict(lexicon), negators={INVENTED["negator"]: None})
        self.language = Language(tables)
        self.texts = [*self._invented(), *INVENTED["awkward"], LONG_WORD, *posts]
        self._pool: Any = None
        self.everything = list(range(len(self.texts)))
        self.label_set, self._labels = label_set, np.array(self.everything) % len(label_set)
        if label_set.is_sentiment:
            self._labels = np.sign(self.batch(self.everything).scored.totals).astype(int) + 1

    def analyzer(self) -> Analyzer:
        """A new one each time, which numbers words afresh, as another process would."""
        return Analyzer(self.language, self._steps.tokenizer, self._steps.normalizers, self._steps.scorer)

    def batch(self, rows: Sequence[int]) -> Batch:
        return self.analyzer()([self.texts[row] for row in rows])

    def _invented(self) -> list[str]:
        tables, pick = self.language.tables, random.Random(0)
        signs = {term: np.sign(score) for term, (score, _) in tables.lexicon.items() if score}
        sides = [[term for term in signs if signs[term] == sign][:6] for sign in (-1, 0, 1)]
        negators, informal = list(tables.negators)[:3], list(tables.slang)[:10]
        posts = []
        for number in range(POSTS):
            words = pick.sample([*FILLERS, *informal], pick.randint(2, 5))
            if side := sides[number % 3]:
                words += [*(negators[:1] if number % 11 == 0 else []), pick.choice(side)]
            if number % 2:
                words.append(pick.choice(INVENTED["symbols"][number % 3]))
            posts.append(" ".join(words) + pick.choice(["", ".", "!"]))
        return posts

    def fit(self, strategy: Strategy, rows: Rows, shards: int = 2) -> Strategy:
        fitted: object = strategy
        if isinstance(strategy, Feature):
            fitted = strategy.fit(self.batch(rows))
        elif isinstance(strategy, Seeder):
            fitted = strategy.fit(self.posts(strategy, rows), 0)
        elif isinstance(strategy, Classifier):
            soft_labels = one_hot(self._labels[rows], self.label_set) * 0.94 + 0.06 / len(self.label_set)
            inputs = self.inputs(strategy, rows)
            fitted = strategy.fit_soft_labels(inputs, soft_labels.astype(float), self.label_set)
        elif isinstance(strategy, Expander):
            parts = [self.shard(strategy, rows[i::shards]) for i in range(shards)]
            fitted = strategy.fit(_FarPool(parts, self.label_set))
            reports = {"objective_", "stopped_"} <= vars(strategy).keys()
            require(reports, "fit must set objective_ and stopped_, as super().fit(pool) does.")
        require(fitted is strategy, "fit must return self.")
        return strategy

    def probabilities(self, values: Any, rows: Rows, method: str, may_abstain: bool = False) -> Any:
        """What a `method` returned for these rows, checked."""
        table = as_table(values, len(rows), len(self.label_set), method)
        sums = table.sum(axis=1)
        is_whole = np.isclose(sums, 1, atol=1e-4) | (may_abstain & (sums == 0))
        require(is_whole.all() and table.min() >= 0, f"{method} must return probabilities that add up to 1.")
        return table

    def posts(self, seeder: Seeder, rows: Rows) -> Posts:
        """Each column that it asks for has 1, 3 or 5 stars, or is empty."""
        batch, labels = self.batch(rows), np.where(np.array(rows) % 5, -1, self._labels[rows])
        model = (Model if self.label_set.is_sentiment else _Undecided)(self.analyzer())
        model.label_set = self.label_set
        stars = [str(2 * self._labels[row] + 1) if row % 7 else "" for row in rows]
        authors, columns = [f"author{row % 4}" for row in rows], dict.fromkeys(seeder.columns(), stars)
        return Posts(batch, authors, labels, model, self.label_set, None, columns)

    def inputs(self, classifier: Classifier, rows: Rows) -> Any:
        if classifier.reads_batch:
            return self.batch(rows)
        texts = self.texts
        words = sorted({word for text in texts for word in text.split()})
        return stack([np.array([[texts[row].split().count(word) for word in words] for row in rows])])

    def shard(self, expander: Expander, rows: Rows) -> Shard:
        """Three posts in five have a seed label, and one in five a trusted one."""
        if self._pool is None:
            numbers, batch = np.array(self.everything), self.batch(self.everything)
            seeds = one_hot(self._labels, self.label_set).astype(float) * (numbers % 5 < 3)[:, None]
            counted = expander.counted()
            counted = counted and counted.unfitted().fit(batch)
            self._pool = Shard.of(batch, counted, seeds, numbers % 5 == 0, np.ones(len(numbers)))
        return Shard(*(values[rows] for values in self._pool))


class _Undecided(Model):
    def probabilities(self, batch: Batch) -> Floats:
        return np.full((len(batch), len(self.label_set)), 1 / len(self.label_set))


class _FarPool:
    """Like a pool in other processes: it shows no shard, and functions get copies of their arguments."""

    def __init__(self, shards: Sequence[Shard], label_set: LabelSet) -> None:
        self._shards, self.label_set = shards, label_set

    def sum(self, function: Callable[..., Sequence[Any]], *arguments: Any) -> list[Any]:
        def on_copies(shard: Shard) -> Sequence[Any]:
            found = function(*pickled((shard, *arguments)))
            require(isinstance(found, tuple | list), "A function for pool.sum must return a tuple.")
            return found

        return PoolInMemory(self._shards).sum(on_copies)
