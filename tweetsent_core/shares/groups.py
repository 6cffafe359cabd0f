"""Which posts are counted, and in which group."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.arrays import filled_text, string_array, string_scalar
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.roles import name_key
from tweetsent_core.io.spellings import ROLES
from tweetsent_core.shares.periods import PERIODS, LocalTimes, period_named, period_starts

ALL, NO_GROUP, FILE, THROUGH = "all", "(none)", "file", ".."
MOST_GROUPS = 10_000


def group_key(name: str) -> str:
    return " ".join(name.casefold().split())


def columns_named(posts: PostBatch, name: str) -> list[str]:
    """Files may spell one column's name in several ways."""
    names = posts.table.column_names
    return [each for each in names if each == name or name_key(each) == name_key(name) != ""]


def cells(posts: PostBatch, name: str, option: str, others: Sequence[str] = ()) -> pa.Array:
    """The column with this name or, failing one, this role. `others` are what else the option takes."""
    if not (found := columns_named(posts, name)):
        if name in ROLES and (values := posts.column(name)) is not None:
            return string_array(values)
        hint = choices(name, [*others, *(each[:60] for each in posts.table.column_names)])
        raise UsageError(f"There is no column '{name}', which {option} names. {hint}")
    first, *rest = (filled_text(posts.table[each]) for each in sorted(found, key=name.__ne__))
    for column in rest:
        first = pc.if_else(pc.equal(first, string_scalar("")), column, first)
    return first.combine_chunks()


def chosen_rows(posts: PostBatch, where: Mapping[str, str]) -> Ints:
    is_chosen = np.ones(len(posts), bool)
    for name, wanted in where.items():
        values, value_of = _distinct(cells(posts, name, "--where"))
        is_chosen &= np.array([group_key(value) == group_key(wanted) for value in values], bool)[value_of]
    return is_chosen.nonzero()[0]


class Grouping:
    """Numbers the groups as they appear. Names that differ only in case or spacing are one group."""

    def __init__(self, by: str | None, compare: Sequence[str] | None, times: LocalTimes) -> None:
        if compare is not None and (by is None or isinstance(compare, str) or len(compare) != 2):
            raise UsageError("--compare takes two of the groups that --by makes.")
        self.by, self._compare, self._times = by, [str(side) for side in compare or ()], times
        self.is_told_to_compare = compare is not None
        self.period: str | None = None
        self.names: list[str] = []
        self._numbers: dict[str, int] = {}

    def numbers(self, posts: PostBatch, rows: Ints) -> Ints:
        values, value_of = self._values(posts)
        numbers = np.zeros(len(values), int)
        for value in np.unique(value_of[rows]).tolist():
            numbers[value] = self._number(values[value].strip() or NO_GROUP)
        return numbers[value_of[rows]]

    def may_be_compared(self) -> list[int]:
        if self._compare:
            return [self._numbers[key] for key in map(group_key, self._compare) if key in self._numbers]
        named = [number for number, name in enumerate(self.names[:4]) if name != NO_GROUP]
        return named if self.by is not None and len(named) <= 2 else []

    def compared(self) -> list[int]:
        """The two groups asked for or, if there are just two, those. Otherwise none."""
        for side in self._compare:
            if group_key(side) not in self._numbers:
                hint = choices(side, sorted(self.names)[:50])
                raise UsageError(f"There is no group '{side}', which --compare names. {hint}")
        sides = self.may_be_compared()
        if self._compare and sides[0] == sides[1]:
            raise UsageError(f"--compare names '{self.names[sides[0]]}' twice. Name two groups.")
        return sides if self._compare else [n for n in self.in_order() if n in sides and len(sides) == 2]

    def in_order(self) -> list[int]:
        """By name, with numbers by size. Files stay as given."""
        if self.by == FILE:
            return list(range(len(self.names)))
        keys = [(name == NO_GROUP, name.isdigit() and len(name), group_key(name)) for name in self.names]
        return sorted(range(len(keys)), key=keys.__getitem__)

    def _values(self, posts: PostBatch) -> tuple[list[str], Ints]:
        if self.by is None:
            return [ALL], np.zeros(len(posts), int)
        by, is_column = self.by.lower(), bool(columns_named(posts, self.by))
        if by == FILE and not is_column:
            return [posts.runs[0][1].file], np.zeros(len(posts), int)
        if by not in PERIODS or (is_column and "time" not in posts.columns):
            return _distinct(cells(posts, self.by, "--by", [*PERIODS, FILE]))
        if "time" not in posts.columns and posts.column("time") is None:
            raise InputError(f"--by {by} needs each post's time. Name its column with --time-column.")
        if self.period is None:
            self.period, self._compare = by, _spans(self._compare, by)
        starts, start_of = np.unique(period_starts(self._times.of(posts), by), return_inverse=True)
        return ["" if np.isnat(start) else self._span_with(str(start)) for start in starts], start_of

    def _span_with(self, name: str) -> str:
        spans = (span for span in self._compare if _ends(span)[0] <= name <= _ends(span)[1])
        return next(spans, name)

    def _number(self, name: str) -> int:
        number = self._numbers.setdefault(group_key(name), len(self.names))
        if number == MOST_GROUPS:
            raise InputError(
                f"--by {self.by} makes more than {MOST_GROUPS:,} groups. "
                "Choose a column with fewer values, or day, week or month."
            )
        if number == len(self.names):
            self.names.append(name)
        return number


def _spans(sides: Sequence[str], period: str) -> list[str]:
    """Each side is one period, or FIRST..LAST for several that then make one group."""
    ends = [sorted({period_named(end, period) for end in _ends(side)}) for side in sides]
    if any(earlier[-1] >= later[0] for earlier, later in pairwise(sorted(ends))):
        raise UsageError(f"--compare {' '.join(sides)}: these have a {period} in common.")
    return [THROUGH.join(each) for each in ends]


def _ends(span: str) -> tuple[str, str]:
    first, _, last = span.partition(THROUGH)
    return first, last or first


def _distinct(values: pa.Array) -> tuple[list[str], Ints]:
    encoded = values.dictionary_encode()
    return encoded.dictionary.to_pylist(), np.from_dlpack(encoded.indices).astype(int)
