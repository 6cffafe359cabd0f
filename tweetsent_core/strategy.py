"""The base of everything that a recipe can choose."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from tweetsent_core.errors import UsageError, choices


class Range(NamedTuple):
    """Bounds that a recipe enforces on a number: `Annotated[float, Range(0, 1)]`."""

    low: float
    high: float = float("inf")


Share = Annotated[float, Range(0, 1)]
Weight = Annotated[float, Range(0)]
Positive = Annotated[float, Range(1e-9)]
Seed = Annotated[int, Range(0)]
Count = Annotated[int, Range(1)]


@dataclasses.dataclass
class Strategy:
    """A dataclass whose fields are its recipe parameters.

    It follows scikit-learn's conventions without importing it: the constructor only stores, and
    learned state is kept in attributes that end in `_`. Those attributes are what a model file holds.
    The first line of a subclass's docstring is its purpose in `tweetsent plugins`.
    """

    kind: ClassVar[str]
    # Such a strategy runs in the main process, since copies of it would only compete for the cores.
    uses_all_cores: ClassVar[bool] = False
    # A recipe whose classes are not the sentiment labels refuses such a strategy.
    sentiment_only: ClassVar[bool] = False
    # For a parameter that was added later: the value that keeps the answers of a stored model or resolved
    # recipe that lacks it. The field's own default is then free to be the best one.
    former_defaults: ClassVar[Mapping[str, Any]] = {}

    def check_ready(self, classes: Sequence[str]) -> None:
        """Called before any learning starts. Raise UsageError if it can't work with these classes."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        if deep:
            for name, value in list(params.items()):
                if isinstance(value, Strategy):
                    params |= {f"{name}__{key}": inner for key, inner in value.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        valid = self.get_params(deep=False)
        for key, value in sorted(params.items()):
            name, _, inner = key.partition("__")
            if name not in valid:
                raise UsageError(f"{type(self).__name__} has no parameter '{name}'. {choices(name, valid)}")
            if inner:
                getattr(self, name).set_params(**{inner: value})
            else:
                setattr(self, name, value)
        self._drop_caches()
        return self

    def learned(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name[-1] == "_" and name[0] != "_"}

    def unsaved(self) -> list[str]:
        """The attributes that are neither parameters, nor learned, nor marked as caches."""
        return [
            name
            for name in vars(self).keys() - self.__getstate__().keys()
            if name[0] != "_" and not isinstance(getattr(type(self), name, None), cached_property)
        ]

    def forget(self) -> None:
        """Drop what was learned, and every `cached_property`. Call it at the start of `fit`."""
        for name in self.learned():
            delattr(self, name)
        self._drop_caches()

    def __getstate__(self) -> dict[str, Any]:
        # Caches stay behind when a strategy is sent to another process.
        return self.get_params(deep=False) | self.learned()

    def unfitted(self) -> Self:
        """A copy with the same parameters and nothing learned."""
        return type(self)(**with_leaves(self.get_params(deep=False), _unfitted))

    def _drop_caches(self) -> None:
        for name in list(vars(self)):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(self, name)


def strategies_in(value: Any) -> Iterator[Strategy]:
    """At any depth of lists, mappings and other strategies' parameters."""
    if isinstance(value, Strategy):
        yield value
        value = value.get_params(deep=False)
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strategies_in(item)


def without_folders(data: Any) -> Any:
    """A model or a report is passed around, so it keeps the names of files but not where they were."""
    return with_files(data, lambda _, file: Path(file).name)


def with_files(data: Any, change: Callable[[str, str], str], key: str = "") -> Any:
    """Applies `change(key, path)` under keys called `file` or `files`, or ending so, and `start_from`."""
    if key == "codebook":  # its keys are the user's classes
        return data
    if isinstance(data, dict):
        return {inner: with_files(item, change, str(inner)) for inner, item in data.items()}
    if isinstance(data, list):
        return [with_files(item, change, key) for item in data]
    is_file = key == "start_from" or key.rpartition("_")[2] in ("file", "files")
    return change(key, str(data)) if is_file and isinstance(data, str | Path) else data


def with_leaves(data: Any, change: Callable[[Any], Any]) -> Any:
    """Applies `change` to whatever lists and mappings hold, at any depth."""
    if isinstance(data, dict):
        return {key: with_leaves(item, change) for key, item in data.items()}
    return [with_leaves(item, change) for item in data] if isinstance(data, list) else change(data)


def _unfitted(value: Any) -> Any:
    return value.unfitted() if isinstance(value, Strategy) else value
