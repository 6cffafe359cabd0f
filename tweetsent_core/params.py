"""Builds strategies from recipe data, checking each parameter against its type, and describes them back."""

import dataclasses
import types
import typing
from collections.abc import Callable, Collection, Mapping
from pathlib import PurePath
from typing import Annotated, Any, TypeGuard, TypeVar

from tweetsent_core.errors import UsageError, choices
from tweetsent_core.registry import registry
from tweetsent_core.strategy import Range, Strategy, with_leaves

T = TypeVar("T")
LARGEST_NUMBER = 2**32 - 1


def build(hint: Any, data: Any, path: str) -> Any:
    """The value that `data` describes. `path` is its place in the recipe, for messages."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union) and len(arguments) == 2 and arguments[1] is types.NoneType:
        return None if data is None else build(arguments[0], data, path)
    if origin is Annotated:
        value = build(arguments[0], data, path)
        for bounds in arguments[1:]:
            if isinstance(bounds, Range) and not bounds.low <= value <= bounds.high:
                limit = f"at least {bounds.low:g}" if value < bounds.low else f"at most {bounds.high:g}"
                raise UsageError(f"{path}: must be {limit}, not {value}.")
        return value
    if origin is list and isinstance(data, list):
        return [build(arguments[0], item, f"{path}.{index}") for index, item in enumerate(data)]
    if origin is dict and isinstance(data, dict):  # a key may be a class, such as 1
        data = {str(key) if type(key) is int else key: item for key, item in data.items()}
    if origin is dict and isinstance(data, dict) and _is_strategy(arguments[1]):
        return _named_strategies(arguments[1], data, path)
    if origin in (list, dict) and not isinstance(data, origin):
        shape = "a list, such as [a, b]" if origin is list else "a mapping of keys to values"
        raise UsageError(f"{path}: must be {shape}, not {data!r}.")
    if _is_strategy(hint):
        return _strategy(hint, data, path)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return build_fields(hint, data, path)
    return _plain(hint, data, path)


def build_fields(cls: type[T], data: Any, path: str, others: Collection[str] = ()) -> T:
    """A dataclass from a mapping of its fields. The `others` keys are allowed, and left to the caller."""
    if not isinstance(data, dict):
        raise UsageError(f"{path}: must be a mapping of keys to values, not {data!r}.")
    hints, prefix = field_hints(cls), f"{path}." if path else ""
    for key in data:
        if key not in hints and key not in others:
            raise UsageError(f"{prefix}{key}: unknown key. {choices(key, [*hints, *others])}")
    for field in dataclasses.fields(cls):  # type: ignore[arg-type]
        if field.name not in data and field.default is field.default_factory is dataclasses.MISSING:
            raise UsageError(f"{prefix}{field.name}: this key is required.")
    return cls(**{key: build(hints[key], value, prefix + key) for key, value in data.items() if key in hints})


def field_hints(cls: type) -> dict[str, Any]:
    hints = typing.get_type_hints(cls, include_extras=True)
    return {field.name: hints[field.name] for field in dataclasses.fields(cls) if field.init}


def describe(value: Any, name_of: Callable[[Strategy], object] | None = None) -> Any:
    """The recipe data for a value, with every default spelt out."""
    if dataclasses.is_dataclass(value):
        name = {"name": (name_of or registry().name_of)(value)} if isinstance(value, Strategy) else {}
        value = name | {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {key: item if key in name else describe(item, name_of) for key, item in value.items()}
    if isinstance(value, dict):
        # YAML reads the key 3 as a number, and 1-2 as text. JSON can't sort the two.
        return {str(key): describe(item, name_of) for key, item in value.items()}
    return [describe(item, name_of) for item in value] if isinstance(value, list | tuple) else value


def with_instances_described(data: Any) -> Any:
    """Recipe data in which each strategy object is a mapping, so that it merges and is checked as one.

    Its `name` key holds its class: a notebook may have given the registered name to a newer class since.
    """

    def plain(value: Any) -> Any:
        if isinstance(value, PurePath):
            return str(value)
        if hasattr(value, "tolist"):  # numpy's numbers and arrays
            return value.tolist()
        if not (isinstance(value, str | int | float | None) or _is_strategy(value)):
            raise UsageError(
                f"A strategy's parameter is {value!r}, which a recipe can't store. "
                "It holds numbers, text, lists, mappings and other strategies."
            )
        return value

    def described(value: Any) -> Any:
        if _is_strategy(value):
            raise UsageError(f"Give an instance, {value.__name__}(), and not the class.")
        return (
            with_leaves(describe(value, registry().adopted), plain) if isinstance(value, Strategy) else value
        )

    return with_leaves(data, described)


def with_former_defaults(data: Any, kinds: Mapping[str, str], kind: str = "") -> Any:
    """Resolved recipe data, with the parameters that its strategies have gained since it was written.

    `kinds` gives the kind of strategy that each key holds, and `kind` is that of `data` itself, if known.
    """
    if isinstance(data, list):
        return [with_former_defaults(item, kinds, kind) for item in data]
    if not isinstance(data, dict):
        return data
    if kind and data.get("name") in registry().names(kind):
        cls = registry().strategy_class(kind, data["name"])
        data, kinds, kind = {**cls.former_defaults, **data}, field_kinds(cls), ""
    return {key: with_former_defaults(item, kinds, kind or kinds.get(key, "")) for key, item in data.items()}


def field_kinds(cls: type) -> dict[str, str]:
    """The fields that hold strategies, each with their kind."""
    hints = {key: [hint, *typing.get_args(hint)] for key, hint in field_hints(cls).items()}
    return {key: hint.kind for key in hints for hint in hints[key] if _is_strategy(hint)}


def describe_defaults(cls: type[Strategy]) -> dict[str, Any]:
    """Each parameter's default; an inner strategy by its name alone."""

    def brief(value: Any) -> Any:
        return registry().name_of(value) if isinstance(value, Strategy) else value

    defaults = {}
    for field in dataclasses.fields(cls):
        default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
        defaults[field.name] = "(required)" if default is dataclasses.MISSING else with_leaves(default, brief)
    return defaults


def _is_strategy(hint: Any) -> TypeGuard[type[Strategy]]:
    return isinstance(hint, type) and issubclass(hint, Strategy)


def _strategy(base: type[Strategy], data: Any, path: str) -> Strategy:
    params = {"name": data} if isinstance(data, str) else data
    name = params.get("name") if isinstance(params, dict) else None
    if not isinstance(name, str | type):
        names = ", ".join(registry().names(base.kind))
        raise UsageError(f"{path}: must name a {base.kind}, as in '{path}.name=…'. Valid names: {names}.")
    try:
        cls = name if _is_strategy(name) else registry().strategy_class(base.kind, str(name))
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    if not issubclass(cls, base):
        raise UsageError(
            f"{path}: the {cls.kind} '{getattr(name, '__name__', name)}' is not a {base.__name__}."
        )
    return build_fields(cls, {key: value for key, value in params.items() if key != "name"}, path)


def _named_strategies(base: type[Strategy], data: dict[str, Any], path: str) -> dict[str, Strategy]:
    """Each key is a strategy's name unless its value gives one. `false` switches it off."""
    if _is_strategy(cls := data.get("name")):
        example = f'{{"{path}.{cls.__name__.lower()}": {cls.__name__}()}}'
        raise UsageError(f"{path}: holds several, so give each under a key of its own, as in {example}.")
    built = {}
    for key, value in data.items():
        if value is not False:
            params = {} if value is True or value is None else value
            built[key] = _strategy(
                base, {"name": key} | params if isinstance(params, dict) else params, f"{path}.{key}"
            )
    return built


def _plain(hint: Any, data: Any, path: str) -> Any:
    if isinstance(data, str) and hint is float:
        data = _scientific(data)
    if isinstance(data, int | float) and not abs(data) <= LARGEST_NUMBER:
        raise UsageError(f"{path}: must be a number no larger than {LARGEST_NUMBER:,}, not {data}.")
    # Importing pydantic costs a tenth of a second, which plainly right values need not pay.
    if hint is Any or type(data) is hint:
        return data
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(hint).validate_python(data, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join([path, *map(str, first["loc"])])
        problem = first["msg"].replace("Input should be", "must be")
        quote = " Put a word such as no or on in quotes." if isinstance(first["input"], bool) else ""
        raise UsageError(f"{place}: {problem}, not {first['input']!r}.{quote}") from None


def _scientific(text: str) -> float | str:
    """YAML reads 1e-4 as text."""
    try:
        return float(text) if "e" in text.lower() else text
    except ValueError:
        return text
