"""Which posts are counted, and in which group."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tweetsent_core.arrays import Bools, Ints
from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.arrays import filled_text, string_array, string_scalar
from tweetsent_core.io.options import ROLES
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.roles import name_key
from tweetsent_core.text.copies import files_of

WEEK, MONTH = "week", "month"
PERIODS = "day", WEEK, MONTH
ALL, NO_GROUP, FILE, THROUGH, CROSSED = "all", "(none)", "file", "..", " / "
MOST_GROUPS = 10_000
# Column names are matched without their punctuation, so another operator would pass for part of the name.
CONDITION = re.compile(r"(?![!~-])([^=]*[^=\s!<>~^*$|&:+-])\s*(!?)=(?![=~<>])(.*)", re.DOTALL)
Where = Mapping[str, str] | Iterable[str]
"""Columns with their values, or conditions such as `brand!=Zuvira`."""


def group_key(name: str) -> str:
    return " ".join(name.casefold().split())


def columns_named(posts: PostBatch, name: str) -> list[str]:
    """Files may spell one column's name in several ways."""
    names = posts.table.column_names
    return [each for each in names if each == name or name_key(each) == name_key(name) != ""]


def rows_of_files(posts: PostBatch) -> dict[str, range]:
    """For the files that have rows. Of one that is given twice, the later rows."""
    found, start = {}, 0
    for file, runs in groupby(posts.runs, key=lambda run: run[1].file):
        found[file] = range(start, start := start + sum(size for size, _ in runs))
    return {file: rows for file, rows in found.items() if rows}


def has_values(column: pa.ChunkedArray, rows: range) -> bool:
    """A file that lacks a column has nulls in it, where an empty cell is ""."""
    return bool(column.slice(rows.start, len(rows)).null_count < len(rows))


def _columns_for(posts: PostBatch, name: str) -> list[str]:
    """Those with this name, then those that have its role in other files, as `brand` may for `entity`."""
    found = sorted(columns_named(posts, name), key=name.__ne__)
    of_files = [roles.columns for _, roles in posts.runs]
    role = next((r for each in of_files for r in each if each[r] in found), None if found else name)
    return list(dict.fromkeys([*found, *(each[role] for each in of_files if role in each)]))


def cells(posts: PostBatch, name: str, option: str, others: Sequence[str] = ()) -> pa.Array:
    """The column with this name or role. `others` are what else the option takes."""
    if name in ROLES and not columns_named(posts, name):
        posts.column(name)  # refuses a role that several columns could have
    if not (found := _columns_for(posts, name)):
        hint = choices(name, [*others, *(each[:60] for each in posts.table.column_names)])
        raise UsageError(f"There is no column '{name}', which {option} names. {hint}")
    first, *rest = (filled_text(posts.table[each]) for each in found)
    for column in rest:
        first = pc.if_else(pc.equal(first, string_scalar("")), column, first)
    return first.combine_chunks()


class Values(NamedTuple):
    """A column's distinct values, and each row's. Those that differ only in case or spacing are one."""

    names: list[str]
    of_row: Ints

    @classmethod
    def of(cls, column: pa.Array) -> "Values":
        encoded = column.dictionary_encode()
        return cls(encoded.dictionary.to_pylist(), np.from_dlpack(encoded.indices).astype(int)).merged()

    def merged(self) -> "Values":
        spelt: dict[str, tuple[int, str]] = {}
        numbers = [spelt.setdefault(group_key(name), (len(spelt), name.strip()))[0] for name in self.names]
        return Values([name for _, name in spelt.values()], np.array(numbers, int)[self.of_row])

    def in_order(self) -> "Values":
        """By name, with numbers by size and the empty one last."""
        keys = [(not name, name.isdigit() and len(name), group_key(name)) for name in self.names]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        return Values([self.names[number] for number in order], np.argsort(order)[self.of_row])

    def equal_to(self, wanted: str) -> Bools:
        return np.array([group_key(name) == group_key(wanted) for name in self.names], bool)[self.of_row]


class Condition(NamedTuple):
    column: str
    is_negated: bool
    value: str

    def __str__(self) -> str:
        return f"{self.column}{'!' * self.is_negated}={self.value}"


def read_conditions(where: Where | None) -> list[Condition]:
    if isinstance(where, Mapping):
        where = [f"{name}={value}" for name, value in where.items()]
    found = []
    for written in [where] if isinstance(where, str) else where or ():
        if not (parts := CONDITION.fullmatch(written.strip())):
            raise UsageError(f"--where can't read '{written}'. It takes COLUMN=VALUE or COLUMN!=VALUE.")
        found.append(Condition(parts[1], bool(parts[2]), parts[3].strip()))
    wanted = [name_key(each.column) for each in found if not each.is_negated]
    if len(set(wanted)) < len(wanted):
        raise UsageError("--where asks for two values of one column, and no post has both. Use --by, or !=.")
    return found


def chosen_rows(posts: PostBatch, where: Iterable[Condition]) -> Ints:
    is_chosen = np.ones(len(posts), bool)
    for each in where:
        values = Values.of(cells(posts, each.column, "--where"))
        is_equal, columns = values.equal_to(each.value), _columns_for(posts, each.column)
        for file, rows in rows_of_files(posts).items():
            if each.value and not any(has_values(posts.table[name], rows) for name in columns):
                raise InputError(f"{file} has no column '{each.column}', so --where can't choose its posts.")
        if each.is_negated and each.value and not is_equal.any():
            hint = choices(each.value, [name[:60] for name in values.names[:50] if name])
            raise UsageError(f"--where {each} leaves nothing out: no post has that value. {hint}")
        is_chosen &= is_equal != each.is_negated
    return is_chosen.nonzero()[0]


def period_in(posts: PostBatch, by: str) -> str | None:
    """A column called `week` is an ordinary one, unless the posts have times."""
    is_column = bool(columns_named(posts, by)) and "time" not in posts.columns
    return by.lower() if by.lower() in PERIODS and not is_column else None


def _is_by_file(posts: PostBatch, by: str) -> bool:
    return by.lower() == FILE and not columns_named(posts, by)


def values_by(posts: PostBatch, by: str, timezone: str | None) -> Values:
    """What one `--by` makes of each row. Files stay in the order given."""
    if _is_by_file(posts, by):
        return Values.of(string_array(files_of(posts)))
    if (period := period_in(posts, by)) is None:
        return Values.of(cells(posts, by, "--by", [*PERIODS, FILE])).in_order()
    if (times := posts.times(timezone)) is None:
        raise InputError(f"--by {period} needs each post's time. Name its column with --time-column.")
    starts, start_of = np.unique(
        _period_starts(np.array(times, "datetime64[s]"), period), return_inverse=True
    )
    return Values(["" if np.isnat(start) else str(start) for start in starts], start_of)


class Grouping:
    """The groups of some rows, in the order in which they are shown. Several `by` are crossed."""

    def __init__(
        self,
        posts: PostBatch,
        rows: Ints,
        by: Sequence[str],
        compare: Sequence[str] | None,
        timezone: str | None,
    ) -> None:
        if compare is not None and (not by or isinstance(compare, str) or len(compare) != 2):
            raise UsageError("--compare takes two of the groups that --by makes.")
        if len(set(map(name_key, by))) < len(by):
            raise UsageError("--by names one column twice.")
        self._compare, self.is_told_to_compare = [str(side) for side in compare or ()], compare is not None
        self._by_file = [name for name in by if _is_by_file(posts, name)]
        self._periods = [period_in(posts, name) for name in by]
        self.period = self._periods[0] if len(by) == 1 else None
        columns = [values_by(posts, name, timezone) for name in by]
        if self.period and compare:
            self._compare = _spans(self._compare, self.period)
            columns = [Values(list(map(self._span_with, columns[0].names)), columns[0].of_row).merged()]
        self.of_row, firsts = np.zeros(len(rows), int), np.zeros(1, int)
        for names, of_row in columns:
            crossed = self.of_row * len(names) + of_row[rows]
            _, firsts, self.of_row = np.unique(crossed, return_index=True, return_inverse=True)
        if len(firsts) > MOST_GROUPS:
            raise InputError(
                f"--by {' --by '.join(by)} makes more than {MOST_GROUPS:,} groups. "
                "Choose a column with fewer values, or day, week or month."
            )
        self.parts = {
            name: [names[value] for value in of_row[rows[firsts]].tolist()]
            for name, (names, of_row) in zip(by, columns, strict=True)
        }
        each = zip(*self.parts.values(), strict=True)
        self.names = [CROSSED.join(part or NO_GROUP for part in parts) for parts in each] if by else [ALL]

    def conditions(self, group: int) -> tuple[str, ...]:
        """Such as `week=2025-06-02`. None names a file, which may be renamed."""
        return tuple(f"{by}={parts[group]}" for by, parts in self.parts.items() if by not in self._by_file)

    def compared(self) -> list[int]:
        """The two groups asked for or, if there are just two, those. Otherwise none."""
        if not self._compare:
            named = [number for number, name in enumerate(self.names) if name != NO_GROUP]
            return named if len(named) == 2 else []
        numbers = {group_key(name): number for number, name in enumerate(self.names)}
        sides = list(map(self._as_named, self._compare))
        for side in sides:
            if group_key(side) not in numbers:
                hint = choices(side, sorted(self.names)[:50])
                raise UsageError(f"There is no group '{side}', which --compare names. {hint}")
        first, second = (numbers[group_key(side)] for side in sides)
        if first == second:
            raise UsageError(f"--compare names '{self.names[first]}' twice. Name two groups.")
        return [first, second]

    def _as_named(self, side: str) -> str:
        """In a cross-table too, any day names its week or month."""
        parts = side.split(CROSSED)
        if self.period or len(parts) != len(self._periods):
            return side
        return CROSSED.join(
            _period_named(part.strip(), period) if period and part != NO_GROUP else part
            for part, period in zip(parts, self._periods, strict=True)
        )

    def _span_with(self, name: str) -> str:
        return next((span for span in self._compare if _ends(span)[0] <= name <= _ends(span)[1]), name)


def _spans(sides: Sequence[str], period: str) -> list[str]:
    """Each side is one period, or FIRST..LAST for several that then make one group."""
    ends = [sorted({_period_named(end, period) for end in _ends(side)}) for side in sides]
    if any(earlier[-1] >= later[0] for earlier, later in pairwise(sorted(ends))):
        raise UsageError(f"--compare {' '.join(sides)}: these have a {period} in common.")
    return [THROUGH.join(each) for each in ends]


def _ends(span: str) -> tuple[str, str]:
    first, _, last = span.partition(THROUGH)
    return first, last or first


def _period_starts(times: NDArray[np.datetime64], period: str) -> NDArray[np.datetime64]:
    """They print as the periods' names. Weeks are ISO 8601's."""
    days = times.astype("datetime64[D]")
    if period == WEEK:
        return np.busday_offset(days, 0, roll="backward", weekmask="Mon")
    return days.astype("datetime64[M]") if period == MONTH else days


def _period_named(written: str, period: str) -> str:
    """Any day of a period names it."""
    if re.fullmatch(r"\d{4}-\d\d" + ("(-\\d\\d)?" if period == MONTH else "-\\d\\d"), written):
        with suppress(ValueError):
            return str(_period_starts(np.array([written], "datetime64[D]"), period)[0])
    example = "2024-06" if period == MONTH else "2024-06-03"
    raise UsageError(f"--compare can't read '{written}' as a {period}. Write it as in {example}.")
