"""Features, which turn a batch into a matrix, and a linear classifier's scores over them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np

from tweetsent_core.arrays import Floats, Matrix
from tweetsent_core.errors import PluginError
from tweetsent_core.model.classifiers import LinearPart
from tweetsent_core.model.results import Contributions
from tweetsent_core.strategy import Strategy
from tweetsent_core.text.batch import Batch

Weigher = Callable[[Batch], Floats]


@dataclass(frozen=True)
class Factored:
    """The matrix `left @ right`, not multiplied out.

    A post has a dozen words and hundreds of n-grams, so posts × words and words × n-grams are far smaller.
    """

    left: Matrix
    right: Matrix

    @classmethod
    def side_by_side(cls, parts: Iterable["Factored | Matrix"]) -> "Factored":
        """Both factors are CSR matrices of float32."""
        from scipy import sparse

        factored = [p if isinstance(p, cls) else cls(p, sparse.identity(np.shape(p)[1])) for p in parts]
        right = sparse.block_diag([part.right for part in factored], "csr", np.float32)
        return cls(stack(part.left for part in factored), stack([right]))

    @property
    def shape(self) -> tuple[int, int]:
        return self.left.shape[0], self.right.shape[1]

    def transpose(self) -> "Factored":
        return Factored(self.right.T, self.left.T)

    def __getitem__(self, rows: Any) -> "Factored":
        return Factored(self.left[rows], self.right)

    def __matmul__(self, other: Matrix) -> Matrix:
        return self.left @ (self.right @ other)


@dataclass
class Feature(Strategy):
    """Implement `fit`, `transform` and `names`. Keep values at or above zero, for naive Bayes' sake."""

    kind: ClassVar[str] = "feature"

    def fit(self, batch: Batch) -> Self:
        return self

    def transform(self, batch: Batch) -> Matrix:
        """A sparse matrix or an array, with a row for each post."""
        raise NotImplementedError

    def names(self) -> Sequence[str]:
        """What each column is, in words that an explanation can show."""
        raise NotImplementedError

    @property
    def width(self) -> int:
        return len(self.names())

    def factored(self, batch: Batch) -> Factored | None:
        """The same values as `transform`, if they have two much smaller factors. Training is then quicker."""
        return None

    def weigher(self, weights: Floats) -> Weigher:
        """A function for `transform(batch) @ weights`. Override it to get there without the matrix."""

        by_class = cache(lambda: np.ascontiguousarray(weights.T, float))

        def weigh(batch: Batch) -> Floats:
            values = self.transform(batch)
            # Unlike BLAS, einsum adds in one order whatever the batch's size, so answers never vary.
            is_dense = isinstance(values, np.ndarray)
            total: Floats = np.einsum("pf,cf->pc", values, by_class()) if is_dense else values @ weights
            return total

        return weigh

    def evidence(self, post: Batch, weights: Floats) -> Iterator[tuple[str, Floats]]:
        """Named parts of one post's `transform(post) @ weights`."""
        row, names = self.transform(post), self.names()
        values = np.asarray(row.toarray() if hasattr(row, "toarray") else row)[0]
        for column in values.nonzero()[0].tolist():
            yield names[column], values[column] * weights[column]


def feature_matrix(features: Iterable[Feature], batch: Batch) -> Matrix:
    """The features' values side by side."""
    return stack(_checked_values(feature, batch) for feature in features)


def factored_matrix(features: Iterable[Feature], batch: Batch) -> Factored:
    return Factored.side_by_side(each.factored(batch) or _checked_values(each, batch) for each in features)


def _checked_values(feature: Feature, batch: Batch) -> Matrix:
    values, method = feature.transform(batch), f"{type(feature).__name__}.transform"
    if len(shape := np.shape(values)) != 2 or shape[0] != len(batch):
        raise PluginError(
            f"{method} must return a row for each of {len(batch):,} posts and a column for each of "
            f"names(), not the shape {shape}."
        )
    if isinstance(values, np.ndarray) and values.dtype.kind == "f" and not np.isfinite(values).all():
        raise PluginError(f"{method} must not return NaN or infinity, even for an empty post.")
    return values


def stack(parts: Iterable[Matrix]) -> Matrix:
    """Several features' values side by side."""
    from scipy import sparse

    matrix = sparse.hstack([sparse.csr_matrix(part, dtype=np.float32) for part in parts], format="csr")
    matrix.eliminate_zeros()
    return matrix


class LinearScorer:
    def __init__(self, part: LinearPart, features: Mapping[str, Feature]) -> None:
        self._part, self._features = part, features
        self._weights, start = dict[str, Floats](), 0
        for name, feature in features.items():
            self._weights[name] = np.ascontiguousarray(part.coef[:, start : start + feature.width].T)
            start += feature.width
        if start != part.coef.shape[1]:
            raise PluginError(
                f"The model was trained on {part.coef.shape[1]:,} columns, and its features give {start:,}. "
                "One of them has changed: use the version that trained it, or train it again."
            )
        self._weighers = [feature.weigher(self._weights[name]) for name, feature in features.items()]

    def scores(self, batch: Batch) -> Floats:
        """A column for each class."""
        scores: Floats = self._part.intercept.astype(float)
        for weigh in self._weighers:
            scores = scores + weigh(batch)
        return scores

    def contributions(self, post: Batch) -> Contributions:
        parts = [("bias", self._part.intercept.tolist())] + [
            (f"{name}: {label}", values.tolist())
            for name, feature in self._features.items()
            for label, values in feature.evidence(post, self._weights[name])
        ]
        return Contributions(self._part.title, self._part.classes, parts, self.scores(post)[0].tolist())
