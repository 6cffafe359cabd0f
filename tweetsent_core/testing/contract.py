"""What every strategy must do, and what the checks of each kind share."""

import dataclasses
import json
import pickle
from typing import Any

import numpy as np
import yaml

from tweetsent_core.errors import TweetsentError
from tweetsent_core.model.file import decode, encode
from tweetsent_core.params import build, describe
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
