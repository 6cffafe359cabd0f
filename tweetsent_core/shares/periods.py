"""The day, week or month in which each post was written."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import filled_text
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.times import parse_times, with_clock
from tweetsent_core.packs.posts import read_posts

DAY, WEEK, MONTH = PERIODS = "day", "week", "month"
OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", re.IGNORECASE)
HAS_CLOCK = re.compile(r":|\d{10}|\s\d\d?\.\d\d(?![\d.])")
# Clocks are only ever changed on a quarter of an hour.
QUARTER = 900
Times = NDArray[np.datetime64]


def time_zone(name: str | None) -> tzinfo:
    if name is None:
        return UTC
    if offset := OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    for known in available_timezones():
        if known.lower() == name.lower():
            return ZoneInfo(known)
    raise UsageError(
        f"There is no time zone '{name}'. Give a name such as Asia/Jakarta, or an offset such as +07:00."
    )


def period_starts(times: Times, period: str) -> Times:
    """They print as the periods' names. Weeks are ISO 8601's."""
    days = times.astype("datetime64[D]")
    if period == WEEK:
        return np.busday_offset(days, 0, roll="backward", weekmask="Mon")
    return days.astype("datetime64[M]") if period == MONTH else days


def period_named(written: str, period: str) -> str:
    """Any day of a period names it."""
    if re.fullmatch(r"\d{4}-\d\d" + ("(-\\d\\d)?" if period == MONTH else "-\\d\\d"), written):
        with suppress(ValueError):
            return str(period_starts(np.array([written], "datetime64[D]"), period)[0])
    example = "2024-06" if period == MONTH else "2024-06-03"
    raise UsageError(f"--compare can't read '{written}' as a {period}. Write it as in {example}.")


class LocalTimes:
    """Reads the batches of `paths`, each of which comes from one file."""

    def __init__(
        self, zone: str | None, paths: Sequence[str | Path] = (), options: ReadOptions = DEFAULT_OPTIONS
    ) -> None:
        self._zone = time_zone(zone)
        self._files = {str(path) for path in paths if Path(path).is_file()}
        self._options = replace(options, rejects=options.rejects and Path(os.devnull))
        self._dates_in: dict[str, list[str]] = {}

    def of(self, posts: PostBatch) -> Times:
        typed = _typed_times(posts)
        times = self._in_utc(typed, posts)
        rows = (~np.isnat(times)).nonzero()[0]
        quarters, quarter_of = np.unique(times[rows].astype(np.int64) // QUARTER, return_inverse=True)
        offsets = [datetime.fromtimestamp(QUARTER * n, self._zone).utcoffset() for n in quarters.tolist()]
        # A date with no time of day is that date in every zone.
        midnights = (times == times.astype("datetime64[D]")).nonzero()[0].tolist()
        dates = [row for row in midnights if not HAS_CLOCK.search(typed[row])]
        local = times.copy()
        local[rows] += np.array(offsets, "timedelta64[s]")[quarter_of]
        local[dates] = times[dates]
        return local

    def _in_utc(self, typed: list[str], posts: PostBatch) -> Times:
        file = posts.runs[0][1].file
        try:
            return parse_times(typed + self._dates_in.get(file, []), posts.spellings, file)[: len(typed)]
        except InputError:
            if file in self._dates_in or file not in self._files:
                raise
        # The date that shows whether day or month comes first may lie in another batch.
        everything = (time for batch in read_posts([file], self._options) for time in _typed_times(batch))
        self._dates_in[file] = list({time.partition(":")[0]: time for time in everything}.values())
        return self._in_utc(typed, posts)


def _typed_times(posts: PostBatch) -> list[str]:
    days = posts.column("time") or [""] * len(posts)
    if (clock := posts.runs[0][1].clock_column) is None:
        return days
    cells = zip(days, filled_text(posts.table[clock]).to_pylist(), strict=True)
    return [with_clock(day, time, posts.spellings) for day, time in cells]
