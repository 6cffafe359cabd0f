"""Any of scikit-learn's classifiers, named in a recipe."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from inspect import signature
from typing import Any

import numpy as np

from tweetsent.plugin import (
    Classifier,
    Count,
    Floats,
    InputError,
    Matrix,
    Seed,
    Share,
    UsageError,
    choices,
    encode,
    log,
    softmax,
)
from tweetsent_plugins.classifiers.linear import hard_labels

SPARSE_COLUMNS, DENSE_COLUMNS = 10_000, 1_000
POSTS_AT_ONCE = 1_000
REHEARSAL_POSTS_PER_CLASS, REHEARSAL_COLUMNS = 40, 8


@dataclass
class ScikitLearn(Classifier):
    """Any scikit-learn classifier by its class name, such as RandomForestClassifier or MLPClassifier."""

    estimator: str = "LogisticRegression"
    # An estimator among them is written as {estimator: Name, params: {…}}.
    params: dict[str, Any] = field(default_factory=dict)
    # It sees only this many columns, those that most posts use. By default, fewer if it needs a dense array.
    most_columns: Count | None = None
    balance: Share = 0.0
    seed: Seed = 0

    def check_ready(self, classes: Sequence[str]) -> None:
        _rehearse(json.dumps(self.get_params(), default=str), len(classes))

    def learn(self, features: Matrix, soft_labels: Floats) -> None:
        from scipy import sparse
        from sklearn.base import is_classifier
        from sklearn.utils import get_tags
        from sklearn.utils.validation import has_fit_parameter

        estimator = _built({"estimator": self.estimator, "params": self.params}, self.seed)
        if not is_classifier(estimator):
            raise UsageError(f"{self.estimator} is not a classifier.")
        self.is_dense_ = not get_tags(estimator).input_tags.sparse
        uses = sparse.csr_matrix(features).getnnz(axis=0)
        most = self.most_columns or (DENSE_COLUMNS if self.is_dense_ else SPARSE_COLUMNS)
        self.columns_ = np.sort(np.argsort(-uses, kind="stable")[: min(most, np.count_nonzero(uses))])
        classes, weights = hard_labels(soft_labels, self.balance)
        is_weighted = not np.allclose(weights, 1)
        if is_weighted and not has_fit_parameter(estimator, "sample_weight"):
            if self.balance:
                raise UsageError(f"{self.estimator} takes no weights, so 'balance' must be 0.")
            log.warning("%s takes no weights, so every post counts the same.", self.estimator)
            is_weighted = False
        try:
            extra = {"sample_weight": weights} if is_weighted else {}
            self.estimator_ = estimator.fit(self._inputs(features), classes, **extra)
            self.probabilities(features[:1])
        except ValueError as error:
            raise InputError(f"{self.estimator} failed: {error}") from error

    def probabilities(self, features: Matrix) -> Floats:
        probabilities, estimator = np.zeros((features.shape[0], len(self.classes_))), self.estimator_
        # In parts, since a dense copy of a large batch, or its distances to all neighbours, fills memory.
        for start in range(0, len(probabilities), POSTS_AT_ONCE):
            rows = slice(start, start + POSTS_AT_ONCE)
            probabilities[rows, estimator.classes_] = _probabilities(estimator, self._inputs(features[rows]))
        return probabilities

    def _inputs(self, features: Matrix) -> Matrix:
        from scipy import sparse

        kept = sparse.csr_matrix(features)[:, self.columns_]
        return kept.toarray() if self.is_dense_ else kept


def _probabilities(estimator: Any, inputs: Matrix) -> Any:
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(inputs)
    if not hasattr(estimator, "decision_function"):
        return estimator.predict(inputs)[:, None] == estimator.classes_
    margins = np.asarray(estimator.decision_function(inputs), float)
    return softmax(np.outer(margins, [-1, 1]) if margins.ndim == 1 else margins)


@cache
def _estimators() -> dict[str, Any]:
    """Only these can be named, so a recipe can't have anything else imported or called."""
    from sklearn.utils import all_estimators

    return dict(all_estimators())


def _built(value: Any, random_seed: int) -> Any:
    if isinstance(value, list):
        return [_built(item, random_seed) for item in value]
    if not (isinstance(value, dict) and "estimator" in value):
        return value
    name, params = str(value["estimator"]), value.get("params", {})
    if name not in _estimators():
        names = [each for each, cls in _estimators().items() if hasattr(cls, "predict")]
        raise UsageError(f"scikit-learn has no estimator '{name}'. {choices(name, names)}")
    if value.keys() - {"estimator", "params"} or not isinstance(params, dict):
        raise UsageError(f"Write an inner estimator as {{estimator: {name}, params: {{…}}}}.")
    cls = _estimators()[name]
    valid = signature(cls).parameters
    for key in params.keys() - valid.keys():
        raise UsageError(f"{name} has no parameter '{key}'. {choices(key, valid)}")
    seeded = {"random_state": random_seed} if "random_state" in valid else {}
    return cls(**seeded | {key: _built(item, random_seed) for key, item in params.items()})


@cache
def _rehearse(params: str, classes: int) -> None:
    """Learns, answers and saves on a few invented rows, so that what can't work costs no training."""
    classifier = ScikitLearn(**json.loads(params))
    numbers = np.arange(classes * REHEARSAL_POSTS_PER_CLASS) % classes
    rows = np.random.default_rng(0).random((len(numbers), REHEARSAL_COLUMNS), np.float32)
    rows[:, 0] += numbers
    try:
        with warnings.catch_warnings(action="ignore"):
            classifier.fit_soft_labels(rows, np.eye(classes)[numbers], range(classes))
            # An empty post, and one unlike any in training.
            if not np.isfinite(classifier.probabilities(np.outer([0, 999], rows[0]))).all():
                raise ValueError("it gives some posts no probabilities")
        encode(classifier.learned(), {})
    except UsageError:
        raise
    except Exception as error:
        raise UsageError(
            f"{classifier.estimator} can't be used. In a trial on a few rows: {error}"
        ) from error
