"""What the checks of several kinds require."""

import json
import pickle
from typing import Any

import numpy as np

from tweetsent_core.model.state import decode, encode
from tweetsent_core.strategy import Strategy

REPEATABLE = "It must give the same answers every time: seed what is random."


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
