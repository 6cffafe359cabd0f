"""Seeders give first labels to some of a pool's posts; expanders spread them to the rest."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, ClassVar, NamedTuple, Protocol, Self, cast

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints, Matrix, has_any
from tweetsent_core.errors import PluginError
from tweetsent_core.labels import LABELS, UNLABELLED, Codebook, LabelSet, one_hot
from tweetsent_core.model.features import Feature, stack
from tweetsent_core.model.model import Model
from tweetsent_core.strategy import Strategy
from tweetsent_core.text.batch import Batch

# Beside the columns that seeders ask for, this one names each post's file, if it came from one.
FILE = "(file)"


def as_votes(classes: Ints, label_set: LabelSet) -> Floats:
    """A row of zeros abstains, so a post with none of several classes gets a trace of each."""
    trace = 1e-6 * (label_set.several & (classes != UNLABELLED))
    votes: Floats = np.maximum(one_hot(classes, label_set), trace[:, None], dtype=np.float32)
    return votes


@dataclass
class Posts:
    """What a seeder sees."""

    batch: Batch
    authors: Sequence[str]
    """Empty strings where the pool names no author."""
    labels: Ints
    """The user's own labels as class numbers; -1 for none."""
    starting_model: Model | None = None
    """The recipe's `start_from`; or, for a seeder that asks, a model trained on the user's labels alone."""
    label_set: LabelSet = LABELS
    codebook: Codebook | None = None
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The cells of the columns that `Seeder.columns` names, as text. An empty cell is an empty string."""

    def __len__(self) -> int:
        return len(self.batch)

    def select(self, rows: Ints) -> "Posts":
        authors, *cells = ([column[row] for row in rows] for column in (self.authors, *self.columns.values()))
        batch, columns = self.batch.select(rows), dict(zip(self.columns, cells, strict=True))
        return replace(self, batch=batch, authors=authors, labels=self.labels[rows], columns=columns)

    @property
    def given(self) -> Floats:
        """The user's own labels, as votes."""
        return as_votes(self.labels, self.label_set)


class Trust(NamedTuple):
    """What a seeder's agreement with others shows of it."""

    value: float | None
    """From 0, as good as guessing, to 1. It is not accuracy. None if agreement can't show it."""
    note: str
    """The same in words, with any doubt."""


@dataclass
class Seeder(Strategy):
    kind: ClassVar[str] = "seeder"
    sentiment_only: ClassVar[bool] = True
    # A recipe with no such seeder ignores the user's labels.
    reads_labels: ClassVar[bool] = False

    @property
    def wants_model(self) -> bool:
        return False

    def columns(self) -> Sequence[str]:
        """The names of the pool's columns that it reads from `Posts.columns`."""
        return ()

    def fit(self, sample: Posts, seed: int) -> Self:
        """Learn from a sample of the pool, if there is anything to learn."""
        return self

    def refit(self, labels: Floats) -> Self:
        """Learn again with other labels for the sample: a row for each post, as `vote` gives."""
        return self

    def stand_ins(self) -> Mapping[str, Sequence[str]]:
        """For any class, texts that the model learns it from too, if the pool has fewer posts of it.

        Those of a codebook's catch-all are always used.
        """
        return {}

    def vote(self, posts: Posts) -> Floats:
        """For each post, a probability for each of `posts.label_set`. A row of zeros abstains."""
        raise NotImplementedError

    def checked_vote(self, posts: Posts) -> Floats:
        """`vote`, refused unless it is what that promises."""
        votes, wanted = np.asarray(self.vote(posts), float), (len(posts), len(posts.label_set))
        total = np.max if posts.label_set.several else np.sum
        if votes.shape != wanted:
            fault = f"the shape {wanted}, not {votes.shape}"
        elif (is_wrong := ~(votes >= 0).all(axis=1) | (total(votes, axis=1) > 1.001)).any():
            fault = f"probabilities, or zeros to abstain, not {votes[is_wrong][0].tolist()}"
        else:
            return votes
        raise PluginError(f"{type(self).__name__}.vote must return {fault}.")

    def members(self) -> Sequence["Seeder"]:
        """The seeders whose votes are counted and reported one by one."""
        return [self]

    def trust(self) -> Sequence[Trust]:
        """For each of `members`, if it has learned that."""
        return ()

    def merge(self, votes: Sequence[Floats]) -> Floats:
        """One vote from those of `members`."""
        return votes[0]


class Shard(NamedTuple):
    """What an expander sees of some of the pool's posts."""

    counts: Matrix
    """The expander's feature, a row for each post."""
    seeds: Floats
    trusted: Bools
    """Seeds that no expander may change: the user's labels, and neutral accounts."""
    rule_sums: Floats
    """The rule scores of each post's negative words, and of its positive ones, both without sign."""
    symbol_totals: Floats
    """The rule score of each post's emoji and emoticons alone."""
    weights: Floats
    """0 for a repeat of an earlier post, `label_weight` for one that the user labelled, else 1."""
    rule_answers: Floats = np.full((1, 3), 1 / 3)
    """The rules' probabilities of negative, neutral and positive."""

    @classmethod
    def of(
        cls, batch: Batch, counted: Feature | None, seeds: Floats, trusted: Bools, weights: Floats
    ) -> Self:
        counts, scored = counted.transform(batch) if counted else np.zeros((len(batch), 0)), batch.scored
        rule_sums = np.column_stack([scored.sum(np.maximum(sign * scored.values, 0)) for sign in (-1, 1)])
        symbol_totals = scored.sum(scored.values * batch.is_symbol[scored.positions])
        answers = Model(cast(Any, batch.analyzer)).probabilities(batch)
        return cls(stack([counts]), seeds, trusted, rule_sums, symbol_totals, weights, answers)

    @property
    def is_seeded(self) -> Bools:
        return has_any(self.seeds)


class ShardedPool(Protocol):
    """Shards that may be on disk, and in other processes."""

    label_set: LabelSet

    def sum(self, function: Callable[..., Sequence[Any]], *arguments: Any) -> list[Any]:
        """Calls `function(shard, *arguments)` on every shard and adds the results up, item by item."""


@dataclass
class PoolInMemory:
    shards: Sequence[Shard]
    label_set: LabelSet = LABELS

    def sum(self, function: Callable[..., Sequence[Any]], *arguments: Any) -> list[Any]:
        return added(function(shard, *arguments) for shard in self.shards)


def added(results: Iterable[Sequence[Any]]) -> list[Any]:
    """Item by item. Lists are joined."""
    return list(reduce(lambda total, more: [a + b for a, b in zip(total, more, strict=True)], results))


@dataclass
class Expander(Strategy):
    """After `fit`, `objective_` holds a value for each round and `stopped_` says why there were no more."""

    kind: ClassVar[str] = "expander"
    sentiment_only: ClassVar[bool] = True
    objective_name: ClassVar[str] = "objective"

    def counted(self) -> Feature | None:
        """The feature that fills `Shard.counts`."""
        return None

    def fit(self, pool: ShardedPool) -> Self:
        self.objective_: list[float] = []
        self.stopped_ = "the recipe keeps the seeds as they are"
        return self

    def label(self, shard: Shard) -> Floats:
        """Class probabilities for each post. A row of zeros leaves the post out of the corpus."""
        return np.asarray(shard.seeds)
