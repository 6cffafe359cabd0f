"""Turns strategies into JSON and named arrays, and back. Nothing here can run code from a file."""

import io
from collections.abc import Callable
from typing import Any

import numpy as np

from tweetsent_core.errors import InputError
from tweetsent_core.registry import registry
from tweetsent_core.strategy import Strategy, without_folders

TAG = "$"


def encode(value: Any, files: dict[str, bytes]) -> Any:
    """JSON data. Arrays and scikit-learn estimators are added to `files` and named."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        return [item if type(item) is str else encode(item, files) for item in value]
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        items = {key: encode(item, files) for key, item in value.items()}
        return {TAG: "dict", "items": items} if TAG in value else items
    if isinstance(value, Strategy):
        return {
            TAG: "strategy",
            "kind": value.kind,
            "name": registry().name_of(value),
            "params": encode(without_folders(value.get_params(deep=False)), files),
            "learned": encode(value.learned(), files),
        }
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        name, buffer = f"arrays/{len(files)}.npy", io.BytesIO()
        np.save(buffer, value, allow_pickle=False)
        files[name] = buffer.getvalue()
        return {TAG: "array", "file": name}
    from tweetsent_core.model import estimators

    name = f"objects/{len(files)}.skops"
    files[name] = estimators.dumps(value)
    return {TAG: "skops", "file": name}


def decode(data: Any, read: Callable[[str], bytes]) -> Any:
    if isinstance(data, list):
        return [item if type(item) is str else decode(item, read) for item in data]
    if not isinstance(data, dict):
        return data
    match data.get(TAG):
        case None | "dict":
            items = data["items"] if TAG in data else data
            return {key: decode(item, read) for key, item in items.items()}
        case "array":
            return np.load(io.BytesIO(read(data["file"])), allow_pickle=False)
        case "strategy":
            named = registry().strategy_class(data["kind"], data["name"])
            strategy = named(**{**named.former_defaults, **decode(data["params"], read)})
            learned = decode(data["learned"], read)
            if not all(name.endswith("_") and not name.startswith("_") for name in learned):
                raise ValueError("a strategy's learned state has a forbidden name")
            vars(strategy).update(learned)
            return strategy
        case "skops":
            from tweetsent_core.model import estimators

            return estimators.loads(read(data["file"]))
    raise InputError(f"The model holds an unknown kind of value, '{data[TAG]}'.")
