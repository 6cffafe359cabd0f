"""Stores scikit-learn estimators with skops, which builds only objects of listed types and runs no code."""

import math
from typing import Any

import numpy as np
import skops.io
from sklearn.ensemble import BaseEnsemble, GradientBoostingClassifier, GradientBoostingRegressor
from sklearn.ensemble._hist_gradient_boosting.predictor import TreePredictor
from sklearn.tree._tree import Tree

from tweetsent_core.arrays import Bools, Ints
from tweetsent_core.errors import PluginError

# Beside those that skops trusts. The first two hold indices, which are checked; the rest hold plain data.
TRUSTED = [
    "sklearn.tree._tree.Tree",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.calibration._TemperatureScaling",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
    "sklearn.utils._bunch.Bunch",
    "scipy.sparse._csr.csr_matrix",
    "scipy.sparse._csr.csr_array",
]


def dumps(value: object) -> bytes:
    content: bytes = skops.io.dumps(value)
    if untrusted := sorted(set(skops.io.get_untrusted_types(data=content)) - set(TRUSTED)):
        raise PluginError(
            f"A model can't hold {', '.join(untrusted)}. Keep learned state in numpy arrays, lists, "
            "dicts with text keys, strategies or scikit-learn estimators."
        )
    return content


def loads(content: bytes) -> Any:
    value = skops.io.loads(content, trusted=TRUSTED)
    _check_indices(value, math.inf)
    return value


def _check_indices(value: Any, width: float) -> None:
    """Compiled code follows these unchecked, so damage could crash it. `width` counts its columns."""
    if isinstance(value, Tree):
        _require(value.node_count == value.capacity)
        left = value.children_left
        _check_tree(left != -1, left, value.children_right, value.feature, width)
    elif isinstance(value, TreePredictor):
        nodes = value.nodes
        _require(not nodes["is_categorical"].any())
        _check_tree(nodes["is_leaf"] == 0, nodes["left"], nodes["right"], nodes["feature_idx"], width)
    elif hasattr(value, "check_format"):
        value.check_format(full_check=True)
    elif isinstance(value, np.ndarray):
        _check_indices(value.tolist() if value.dtype.hasobject else None, width)
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            _check_indices(item, width)
    elif hasattr(value, "__dict__") and not isinstance(value, type):
        own = vars(value).get("n_features_in_", math.inf)
        # These hand their input straight on to their trees. Others, such as a pipeline, may widen it.
        has_trees = isinstance(value, BaseEnsemble) or vars(value).keys() & {"tree_", "_predictors"}
        _check_indices(vars(value), min(own, width) if has_trees else math.inf)
        if isinstance(value, GradientBoostingClassifier | GradientBoostingRegressor) and own < math.inf:
            _require(value._raw_predict_init(np.zeros((1, own))).shape[1] == value.estimators_.shape[1])


def _check_tree(splits: Bools, left: Ints, right: Ints, feature: Ints, width: float) -> None:
    """A child comes after its parent, so every walk ends."""
    size, parents = len(splits), splits.nonzero()[0]
    _require(size and all(((parents < side[splits]) & (side[splits] < size)).all() for side in (left, right)))
    _require(width < math.inf and ((feature[splits] >= 0) & (feature[splits] < width)).all())


def _require(holds: object) -> None:
    if not holds:
        raise ValueError("a decision tree's nodes don't fit together")
