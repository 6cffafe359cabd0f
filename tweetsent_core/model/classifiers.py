"""Classifiers learn from weighted, possibly soft, labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.arrays import Floats, Matrix, softmax
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.strategy import Strategy


class LinearPart(NamedTuple):
    """A linear classifier within a model, and the question that it answers."""

    title: str
    classes: Sequence[str]
    coef: Floats
    intercept: Floats


@dataclass
class Classifier(Strategy):
    """Implement `learn` and `probabilities`; scikit-learn's methods are built on them."""

    kind: ClassVar[str] = "classifier"
    # Such a classifier is given the `Batch` itself, with its words in order, in place of a feature matrix.
    reads_batch: ClassVar[bool] = False
    # Such a classifier may be given a `Factored` to learn from, in place of a feature matrix.
    reads_factors: ClassVar[bool] = False

    def learn(self, features: Matrix, soft_labels: Floats) -> None:
        """`soft_labels` has a column for each of `classes_`: a post's probabilities times its weight."""
        raise NotImplementedError

    def probabilities(self, features: Matrix) -> Floats:
        raise NotImplementedError

    def linear_parts(self) -> Iterator[LinearPart]:
        """What an explanation can show. Nothing, by default."""
        return iter(())

    def fit_soft_labels(self, features: Matrix, soft_labels: Floats, classes: Sequence[Any]) -> Self:
        self.forget()
        self.classes_: NDArray[Any] = np.array(classes)
        self.learn(features, soft_labels)
        return self

    def fit(self, X: Matrix, y: Sequence[Any], sample_weight: Floats | None = None) -> Self:
        classes, numbers = np.unique(np.asarray(y), return_inverse=True)
        if len(classes) < 2:
            raise InputError("A classifier needs examples of at least two classes.")
        weights = np.ones(len(numbers)) if sample_weight is None else np.asarray(sample_weight)
        return self.fit_soft_labels(X, np.eye(len(classes))[numbers] * weights[:, None], classes.tolist())

    def predict_proba(self, X: Matrix) -> Floats:
        return self.probabilities(X)

    def predict(self, X: Matrix) -> NDArray[Any]:
        labels: NDArray[Any] = self.classes_[self.probabilities(X).argmax(axis=1)]
        return labels

    def score(self, X: Matrix, y: Sequence[Any]) -> float:
        return float(np.mean(self.predict(X) == np.asarray(y)))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(sparse=True),
        )


@dataclass
class LinearClassifier(Classifier):
    """Probabilities are the softmax of `features @ coef_.T + intercept_`, which models compute quickly."""

    def set_weights(self, coef: Floats, intercept: Floats) -> None:
        self.coef_ = np.asarray(coef, np.float32)
        self.intercept_ = np.asarray(intercept, np.float32)

    def adapt(self, features: Matrix, soft_labels: Floats) -> None:
        """Learn again, staying near the present weights."""
        raise UsageError(f"{type(self).__name__} can't start from another model. Use classify.name=maxent.")

    def probabilities(self, features: Matrix) -> Floats:
        return softmax(np.asarray(features @ self.coef_.T, float) + self.intercept_)

    def linear_parts(self) -> Iterator[LinearPart]:
        yield LinearPart("", [str(name) for name in self.classes_], self.coef_, self.intercept_)


def balanced(soft_labels: Floats, strength: float) -> Floats:
    """Reweights classes: at strength 1 they weigh the same, at 0 nothing changes. The total stays."""
    totals = np.maximum(soft_labels.sum(axis=0, dtype=float), 1e-9)
    weights = totals**-strength
    result: Floats = soft_labels * (weights * totals.sum() / (weights @ totals))
    return result
