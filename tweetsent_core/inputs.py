"""Tells one post from many, and turns what callers hold (lists, Series, escaped text) into strings."""

import html
import io
import os
import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Sized
from functools import cached_property
from itertools import pairwise
from numbers import Number
from pathlib import Path
from typing import Any, Literal

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.views import Shown

Post = str | Mapping[str, Any] | float | None
"""A text, a record such as a tweet's JSON object, or a missing value."""
Files = Iterable[str | Path]
Overrides = Mapping[str, Any] | Iterable[str | tuple[str, Any]]
"""Changes to a recipe: values by dotted key, or strings of the form `key=value`."""
TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".parquet", ".xlsx", ".gz")
NO_COLUMNS = str, bytes, Mapping, set, frozenset, io.BufferedIOBase
ENTITY = re.compile(r"&#?\w{1,32};")
LONGEST_RUN = 500
RUN_OF_MARKS = re.compile(rf"([^\0-\u02ff]{{{LONGEST_RUN}}})")
Llm = Callable[..., Any] | None
"""A `LargeModel`, or any function from posts to labels."""


class Texts(Sequence[str]):
    """Posts whose text has been checked and repaired, by a file's reader or by `text.intake`."""


class ArrowTexts(Texts):
    """Posts that stay in their Arrow array, which is quick to send and to split, until one is read."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, place: Any) -> Any:
        return ArrowTexts(self.array[place]) if isinstance(place, slice) else self._strings[place]

    def __iter__(self) -> Iterator[str]:
        return iter(self._strings)

    @cached_property
    def _strings(self) -> list[str]:
        return list(self.array.to_pylist())


def as_texts(values: Iterable[object]) -> list[str]:
    """A column of names, labels or the like. Posts go through `text.intake`."""
    return [cell if type(cell) is str and cell.isascii() else as_text(cell) for cell in cells_of(values)]


def cells_of(values: Any) -> Iterable[object]:
    if not is_column(values):
        raise UsageError(f"Expected a list or a Series of posts, not {described(values)}")
    cells: Iterable[object] = values.to_pylist() if hasattr(values, "to_pylist") else values
    return cells


def is_column(value: object) -> bool:
    """Whether it holds values in an order, as a list, a Series, an array or a generator does."""
    if type(value) is list:
        return True
    if not isinstance(value, Iterable) or isinstance(value, NO_COLUMNS):
        return False
    try:
        iter(value)
    except TypeError:  # pandas' `.str` only looks iterable
        return False
    return len(getattr(value, "shape", [0])) == 1


def is_one_post(value: object) -> bool:
    """False for a column of posts. Anything else is refused."""
    if is_column(value):
        return False
    if isinstance(value, str) and value.endswith(TABLE_ENDINGS) and os.path.isfile(value):  # noqa: PTH113 (it never raises)
        raise UsageError(f"Expected posts, not {described(Path(value))} If it is a post, put it in a list.")
    if isinstance(value, str | Mapping | Number) or hasattr(value, "as_py") or _is_missing(value):
        return True
    raise UsageError(f"Expected a post, or a list or a Series of posts, not {described(value)}")


def one_post(value: object) -> object:
    if not is_one_post(value):
        raise UsageError(f"Expected one post, not {described(value)}")
    return value


def index_of(posts: object) -> Any:
    """The pandas index of a Series or of its predictions, or None. A list's `index` is a method."""
    index = getattr(posts, "index", None)
    return index if hasattr(index, "equals") else None


def check_paired(columns: Mapping[str, object]) -> None:
    """Refuses pandas columns whose indexes differ. Aligning them would be wrong if one index was reset."""
    indexes = [(name, index) for name in columns if (index := index_of(columns[name])) is not None]
    for (first, ours), (second, theirs) in pairwise(indexes):
        if len(ours) != len(theirs):
            raise InputError(f"There are {len(ours):,} rows in {first} but {len(theirs):,} in {second}.")
        if not ours.equals(theirs) and ours.tolist() != theirs.tolist():
            fault = "one index in two orders" if set(ours) == set(theirs) else "different indexes"
            raise InputError(
                f"{first} and {second} have {fault}, so their rows may not belong together. Take both from "
                "one frame, or match them with .loc[other.index]. If they do pair by place, use .to_numpy()."
            )


def check_one_each(posts: int, column: Sized | None, name: str) -> None:
    """Refuses a column, if it is given, unless it has a cell for each post."""
    if column is not None and len(column) != posts:
        raise InputError(f"There are {posts} posts but {len(column)} {name}.")


def described(value: object, for_column: bool = True) -> str:
    """The end of a message about a wrong value: what it is, and what may have been meant for a column."""
    name, advice = type(value).__name__, ""
    found = f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"
    if isinstance(value, os.PathLike):
        found, advice = f"the path {value}", " Files are read by the functions whose names end in _files."
    elif isinstance(value, bytes):
        found, advice = "bytes", " Decode them first."
    elif value is None or isinstance(value, str | Number):
        found = f"{value!r:.60}"
    elif len(getattr(value, "shape", ())) == 2 or name == "Expr":  # polars' col("text")
        advice = ' Give one column, as in frame["text"].'
    return f"{found}.{advice if for_column else ''}"


def unescaped(text: str) -> str:
    """Without HTML entities. `html.unescape` alone raises on a number of thousands of digits."""
    return ENTITY.sub(lambda found: html.unescape(found.group()), text) if "&" in text else text


def in_form(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """`unicodedata.normalize` takes quadratic time on a run of combining marks, so a long one is cut up."""
    if len(text) <= LONGEST_RUN:
        return unicodedata.normalize(form, text)
    return "".join(unicodedata.normalize(form, part) for part in RUN_OF_MARKS.split(text))


def as_posted(text: str) -> str:
    """Platforms export these three characters escaped, and no others."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&") if "&" in text else text


def as_text(value: Any) -> str:
    """Missing values (None, NaN, pandas' and Arrow's) become the empty string."""
    if type(value) is not str:
        value = value.as_py() if hasattr(value, "as_py") else value
        if isinstance(value, bytes | os.PathLike):
            raise UsageError(f"Posts must be text, not {described(value)}")
        if isinstance(value, Shown):
            raise UsageError(
                f"Expected text, not results such as {described(value)} "
                "Give the posts themselves, or `answers.labels` where labels are wanted."
            )
        if _is_missing(value):
            return ""
    text = str(value)
    try:
        text.encode()
    except UnicodeEncodeError:  # half of an emoji, which no file or Arrow array can hold
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def _is_missing(value: object) -> bool:
    # An array or a polars expression, compared with itself, gives no single truth.
    is_nan = isinstance(value, Hashable) and (
        type(value).__name__ == "NAType" or str(value != value) == "True"
    )
    return value is None or is_nan
