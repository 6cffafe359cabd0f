"""What happens around each call from Python: its arguments are checked, and messages name them.

Messages are written once, with the command line's options. They are reworded here, on their way out.
"""

import inspect
import json
import logging
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial, wraps
from numbers import Integral
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from tweetsent_core.errors import TweetsentError, UsageError, choices
from tweetsent_core.inputs import check_paired, described, is_column
from tweetsent_core.progress import log

F = TypeVar("F", bound=Callable[..., Any])
A_COLUMN = "a list or a Series"
KINDS = {str: "a string", Path: "a path", int: "a whole number", bool: "True or False", NoneType: "None"}
# Every other pandas argument has a row for each post.
UNPAIRED = "self", "pool"
PLAIN = frozenset({str, NoneType})
# The arguments that stand for an option, where they are not called as it is.
# A message names the first that the called function has, or else the last.
ARGUMENTS = {
    "set": ["overrides"],
    "words": ["word_files"],
    "labels": ["mapping", "labels"],
    "target": ["targets", "target"],
    "draw": ["size", "draw_audit(size)"],
    "output": ["folder", "output"],
    "llm": ["llm", "model"],
    "llm-url": ["url", "LargeModel(url)"],
    "llm-posts": ["LargeModel(posts)"],
    "entity": ["aliases"],
    "study": ["studies"],
    "pool": ["posts", "pool"],
    "gold-column": ["gold", "gold_column"],
    "topic-column": ["topics", "topic_column"],
    "target-column": ["ReadOptions(target_column)", "target", "targets"],
    "time-column": ["ReadOptions(time_column)", "times"],
    "entity-column": ["ReadOptions(entity_column)", "entities"],
    "reposts-column": ["ReadOptions(reposts_column)", "reposts"],
    "label-column": ["ReadOptions(label_column)", "labels"],
} | {
    option: [f"ReadOptions({option.replace('-', '_')})"]
    for option in ("text-column", "format", "encoding", "rejects")
}
SAME_NAMES = (
    "lang model recipe targeter jobs scheduler previous focus by where compare audit seed data name top "
    "min-count host port timezone estimator report themes labelled codebook empty extends"
)
# The rest of the sentence, unless that says "leave --previous out".
A_PATH = r"(?<!eave --previous ).+?(?=\. |\.?$)"
# What may follow an option as its value, rather than as the sentence's next word.
VALUES = {
    "set": r"'[^']+'|\S+=\S*[^\s,.;]",
    "labels": r"\S+=.*$",
    "model": r"(?:rules|accurate|shipped)\b",
    "lang": r"xx\b",
    "recipe": r"[\w-]+",
    "format": r"(?:text|tsv-unquoted)\b",
    "draw": r"\d+",
    "by": r"(?:day|week|month)\b",
    "previous": A_PATH,
    "output": A_PATH,
}

# The parameters of the outermost public function under way. They are empty for the command line.
_parameters: ContextVar[Collection[str] | None] = ContextVar("parameters", default=None)


def public(function: F) -> F:
    """Checks a function's or a class's arguments against their annotations, and rewords its messages."""
    if isinstance(function, type):
        function.__init__ = public(function.__init__)  # type: ignore[misc]
        return cast(F, function)
    names = inspect.signature(function).parameters
    title = function.__qualname__.removesuffix(".__init__")
    is_method = "self" in names
    hints = cache(lambda: get_type_hints(function))

    def checked(name: str, value: object) -> object:
        hint = hints().get(name, Any)
        if hint is Any or hint is type(value) or value is names[name].default:
            return value
        try:
            return _fitted(value, hint)
        except _Misfit as misfit:
            expected = _expected(hint)
            found = described(misfit.value, for_column=A_COLUMN in expected)
            if misfit.value is not value:
                found = f"a {type(value).__name__} that holds {found}"
            if "a Model" in expected and hasattr(misfit.value, "model"):
                found += " Give its `.model`."
            raise UsageError(f"{title}(): `{name}` takes {expected}, not {found}") from None

    @wraps(function)
    def call(*given: Any, **named: Any) -> Any:
        token = _parameters.set(names) if _parameters.get() is None else None
        try:
            for name, value in named.items():
                named[name] = checked(name, value)
            given = (*map(checked, names, given), *given[len(names) :])
            # A call on one post has nothing to pair, and must stay quick.
            if token and not PLAIN.issuperset(map(type, (*given[is_method:], *named.values()))):
                check_paired(dict(_columns(dict(zip(names, given, strict=False)) | named)))
            return function(*given, **named)
        except TweetsentError as error:
            if token:
                error.args = (reworded(str(error)),)
            raise
        except TypeError as error:
            # One from deeper down is a bug, not a call with too few or unknown arguments.
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
            hints_at = [choices(name, set(names) - {"self"}) for name in named if name not in names]
            raise UsageError(" ".join([f"{error}.", *hints_at[:1]])) from None
        finally:
            if token:
                _parameters.reset(token)

    return cast(F, call)


def _columns(arguments: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    """Each argument by its name in a message, and each column of one that holds several, as `by` may."""
    for name, value in arguments.items():
        if isinstance(value, Mapping):
            yield from ((f"`{name}[{key!r}]`", item) for key, item in value.items())
        elif name == "by" and isinstance(value, list | tuple):
            yield from (
                (f"`by[{place}]`", item) for place, item in enumerate(value) if hasattr(item, "equals")
            )
        elif name not in UNPAIRED:
            yield f"`{name}`", value


class _Misfit(Exception):
    def __init__(self, value: object) -> None:
        self.value = value


def _fitted(value: Any, hint: Any) -> Any:
    """The value in the form that the annotation promises. A lone item stands for a list of one."""
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        if type(value) in inner:
            return value
        culprit = value
        for option in inner:
            try:
                return _fitted(value, option)
            except _Misfit as misfit:
                culprit = culprit if misfit.value is value else misfit.value
        raise _Misfit(culprit)
    if kind in (Iterable, Sequence):
        if inner != (object,):
            is_many = is_column(value) or isinstance(value, set | frozenset)
            return [_fitted(item, inner[0]) for item in (value if is_many else [value])]
        if is_column(value):
            return value
    elif kind is Mapping and isinstance(value, Mapping):
        return {str(key): _fitted(item, inner[1]) for key, item in value.items()}
    elif kind is tuple and isinstance(value, tuple | list):
        with suppress(ValueError):
            return tuple(_fitted(*pair) for pair in zip(value, inner, strict=True))
    elif kind is Path and isinstance(value, str | os.PathLike):
        return Path(value)
    elif kind in (int, bool):
        if isinstance(value, Integral) or type(value).__name__ == "bool":  # numpy's too
            return kind(value)
    elif kind is Any or not isinstance(kind, type) or isinstance(value, kind):
        return value
    raise _Misfit(value)


def _expected(hint: Any) -> str:
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        *others, last = map(_expected, inner)
        return f"{', '.join(others)} or {last}"
    if kind in (Iterable, Sequence):
        return A_COLUMN if inner == (object,) else f"a list (each {_expected(inner[0])})"
    if kind is Mapping:
        return "a dict" if inner[1] is Any else f"a dict (each value {_expected(inner[1])})"
    return KINDS.get(kind, f"a {kind.__name__}")


@contextmanager
def keeping_options() -> Iterator[None]:
    """Leaves messages as they are written, unless a call from Python is already under way."""
    token = _parameters.set(_parameters.get() or ())
    try:
        yield
    finally:
        _parameters.reset(token)


def reworded(message: str) -> str:
    """The message with the caller's arguments in place of the command line's options."""
    if "--" not in message or not (parameters := _parameters.get()):
        return message
    for option in [*ARGUMENTS, *SAME_NAMES.split()]:
        names = ARGUMENTS.get(option, [option.replace("-", "_")])
        had = (name for name in names if re.sub(r"ReadOptions\(.*", "options", name) in parameters)
        pattern = rf"(?<![^\s(])--{option}(?![\w=-])(?: (?:FILE|FOLDER)\b| ({VALUES.get(option, '(?!)')}))?"
        message = re.sub(pattern, partial(_as_code, option, next(had, names[-1])), message)
    # Two options may be one argument, and two in a row are one call's.
    return re.sub(r"(`\w+`) or \1", r"\1", message).replace("` `", ", ")


def _as_code(option: str, argument: str, found: re.Match[str]) -> str:
    value: Any = found[1]
    if value is None:
        return f"`{argument.replace(')', '=…)')}`"
    if option == "set":
        value = [value.strip("'")]
    elif option == "labels":
        value = dict(pair.rpartition("=")[::2] for pair in value.split(","))
    written = value if option == "draw" else json.dumps(value, ensure_ascii=False)
    name, bracket, _ = argument.partition(")")
    return f"`{name}={written}{bracket}`"


def _reword_notice(record: logging.LogRecord) -> bool:
    if _parameters.get():
        record.msg, record.args = reworded(record.getMessage()), ()
    return True


log.addFilter(_reword_notice)
