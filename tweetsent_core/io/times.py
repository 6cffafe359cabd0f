"""Turns columns of times and of repost counts, however they are spelled, into values."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.inputs import in_form
from tweetsent_core.io.options import MONTHS, SCALES, ZONES, Spellings, any_of
from tweetsent_core.io.terminal import printable
from tweetsent_core.progress import log

_CLOCK = (
    r"(?:(?<![\d:])(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?|(?<=\s)(\d\d?)\.(\d\d)(?:\.(\d\d))?(?![\d.]))"
    r"(?:\s*(?P<half>[ap])\.?\s?m\b\.?)?"
    r"(?:\s*(?P<zone>{zones})\b)?"
    r"(?:\s*(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?(?:\s*\([^()]*\))?"
)
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", re.IGNORECASE)
_NUMBER = re.compile(r"([0-9]+)(?:[.,][0-9]+)?")
MISSING = {"", "nan", "nat", "none", "null", "na", "n/a", "-"}
_NOT_A_TIME = np.iinfo(np.int64).min
_DAY = 86_400
_EPOCH_DAY = date(1970, 1, 1).toordinal()
_SPREADSHEET_EPOCH_DAY = 25_569
_POSSIBLE = range(365 * _DAY, 130 * 365 * _DAY)  # 1971 to 2099; outside lie placeholders such as 0001-01-01
_UNREADABLE_SHARE = 0.05  # more than this is a spelling that we don't know, not a slip
_FIX = "Write the times as in 2024-06-03 07:50, or name another column with --time-column."
# A count is whole, so three digits after a point or a comma are thousands.
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[., ']\d{3})+(?=(?:[.,]00?)?$)")
_SCALED = re.compile(r"(\d+(?:[.,]\d+)?(?:e\+?\d\d?)?) ?(\D*)")


class _Readings(NamedTuple):
    """What a value means if the day comes first, and if the month does. None where it can't."""

    day_first: int | None
    month_first: int | None


_EMPTY = _Readings(_NOT_A_TIME, _NOT_A_TIME)


class _Calendar:
    """The words that a time may hold, and the zone in which it is wanted."""

    def __init__(self, spellings: Spellings, zone: str | None) -> None:
        self._zone = time_zone(zone)
        self.zones = {word: hours for zone, hours in ZONES.items() for word in spellings.lowered(zone)}
        self.clock = re.compile(_CLOCK.format(zones=any_of(self.zones)))
        self.fillers = _cut_to(spellings["weekday"], 3, 4, None) | _cut_to(spellings["date_word"], None)
        self.openers = _cut_to(spellings["date_opener"], None)
        self.months: dict[str, int] = {}
        # A listed name wins over a shortened one, and one that could be two months is neither.
        for lengths in ((3, 4), (None,)):
            names = {number: _cut_to(spellings[month], *lengths) for month, number in MONTHS.items()}
            uses = Counter(name for month in names.values() for name in month)
            self.months |= {name: n for n, month in names.items() for name in month if uses[name] == 1}

    def local(self, utc: int) -> int:
        if self._zone is UTC or utc not in _POSSIBLE:
            return utc
        return int(datetime.fromtimestamp(utc, self._zone).replace(tzinfo=UTC).timestamp())


_calendar = cache(_Calendar)


def _cut_to(words: Iterable[str], *lengths: int | None) -> set[str]:
    return {_unaccented(word.lower())[:length] for word in words for length in lengths}


def _unaccented(text: str) -> str:
    return re.sub("['\u0300-\u036f]", "", in_form("NFKD", text))


def time_zone(name: str | None) -> tzinfo:
    if name is None:
        return UTC
    from zoneinfo import ZoneInfo, available_timezones

    if offset := _OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    for known in available_timezones():
        if known.lower() == name.lower():
            return ZoneInfo(known)
    raise UsageError(
        f"There is no time zone '{name}'. Give a name such as Asia/Jakarta, or an offset such as +07:00."
    )


def parse_times(
    values: Sequence[str], spellings: Spellings, file: str = "", zone: str | None = None
) -> NDArray[np.datetime64]:
    """What the clocks of `zone`, or else UTC, showed. A value with no zone of its own is in that one.

    An empty value gives NaT, as does a rare impossible one.
    """
    where = f"{file}: " if file else ""
    readings = {value: _read(value, _calendar(spellings, zone)) for value in dict.fromkeys(values)}
    if bad := [post for post, value in enumerate(values) if readings[value] == (None, None)]:
        fault = f"{where}Post {bad[0] + 1} has {_shown(values[bad[0]])}, which is not a time."
        dated = sum(readings[value] != _EMPTY for value in values)
        if len(bad) == dated or len(bad) > max(1, _UNREADABLE_SHARE * dated):
            raise InputError(f"{fault} {_FIX}")
        log.warning("%s %d such post(s) are kept, with no time.", fault, len(bad))
        readings |= {values[post]: _EMPTY for post in bad}
    try:
        order = _column_order(readings)
    except InputError as error:
        raise InputError(f"{where}{error}") from None
    return np.array([readings[value][order] for value in values], np.int64).view("datetime64[s]")


def comparable_times(values: Sequence[str], spellings: Spellings) -> NDArray[np.datetime64]:
    """Equal for equal times, which needs no answer to whether the day or the month comes first."""
    readings = {value: _read(value, _calendar(spellings, None)) for value in dict.fromkeys(values)}
    seconds = {value: each.day_first or each.month_first or _NOT_A_TIME for value, each in readings.items()}
    return np.array([seconds[value] for value in values], np.int64).view("datetime64[s]")


def possible_times(value: str, spellings: Spellings) -> set[int]:
    """In seconds: none if the value is no time, and two if the day or the month could come first."""
    if not 4 < len(value) < 100 or not any(map(str.isdigit, value)):
        return set()
    return {time for time in _read(value, _calendar(spellings, None)) if time is not None}


def with_clock(day: str, clock: str, spellings: Spellings) -> str:
    """A date and its time of day as one value, if that is what the two cells are."""
    pattern = _calendar(spellings, None).clock
    is_date = day.strip().lower() not in MISSING and not _NUMBER.fullmatch(day) and not pattern.search(day)
    return f"{day} {clock}" if is_date and pattern.fullmatch(clock.strip().lower()) else day


def _column_order(readings: dict[str, _Readings]) -> int:
    day_first = next((value for value, reading in readings.items() if reading.month_first is None), None)
    month_first = next((value for value, reading in readings.items() if reading.day_first is None), None)
    if day_first and month_first:
        raise InputError(f"{_shown(day_first)} has the day first but {_shown(month_first)} the month. {_FIX}")
    if not day_first and not month_first:
        for value, reading in readings.items():
            if reading.day_first != reading.month_first:
                raise InputError(
                    f"{_shown(value)} could be day or month first, and no other date settles it. {_FIX}"
                )
    return 1 if month_first else 0


def _read(value: str, calendar: _Calendar) -> _Readings:
    value = value.strip()
    if value.lower() in MISSING:
        return _EMPTY
    times = _spelled(value, calendar)
    return _Readings(*(None if time is None or time not in _POSSIBLE else time for time in times))


def _spelled(value: str, calendar: _Calendar) -> _Readings:
    with suppress(ValueError):
        if number := _NUMBER.fullmatch(value):
            seconds = _from_number(number[1], value, calendar)
            return _Readings(seconds, seconds)
        with suppress(ValueError):
            seconds = _from_iso(value, calendar)
            return _Readings(seconds, seconds)
        if len(value) < 100:
            return _from_words(value.lower(), calendar)
    return _Readings(None, None)


def _from_iso(value: str, calendar: _Calendar) -> int:
    if value[10:11] not in ("", "T", " ") or value[13:14] == ".":
        raise ValueError(value)  # Python would read 07.50 as half a second past seven
    moment = datetime.fromisoformat(value)
    if moment.tzinfo:
        return calendar.local(int(moment.timestamp()))
    return int(moment.replace(tzinfo=UTC).timestamp())


def _from_number(digits: str, value: str, calendar: _Calendar) -> int:
    if len(digits) == 5:
        return round((float(value.replace(",", ".")) - _SPREADSHEET_EPOCH_DAY) * _DAY)
    if len(digits) in (8, 12, 14) and digits.startswith(("19", "20")):
        return int(datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}Z").timestamp())
    if len(digits) in (10, 13, 16, 19):  # since 1970, in seconds down to nanoseconds
        return calendar.local(int(digits[:10]))
    raise ValueError(value)


def _from_words(value: str, calendar: _Calendar) -> _Readings:
    seconds = 0
    if clock := calendar.clock.search(value):
        seconds = _seconds_into_day(clock, calendar)
        value = f"{value[: clock.start()]} {value[clock.end() :]}"
    local = calendar.local if clock and (clock["zone"] or clock["sign"]) else int
    return _Readings(*(day and local(day * _DAY + seconds) for day in _days(value, calendar)))


def _seconds_into_day(clock: re.Match[str], calendar: _Calendar) -> int:
    hour, minute, second = (
        int(part or 0) for part in (clock.group(1, 2, 3) if clock[1] else clock.group(4, 5, 6))
    )
    if hour > (12 if clock["half"] else 24) or minute > 59 or second > 60:
        raise ValueError(clock[0])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    ahead = 60 * calendar.zones.get(clock["zone"], 0)
    if clock["sign"]:
        ahead = (60 * int(clock["hours"]) + int(clock["minutes"] or 0)) * (1 if clock["sign"] == "+" else -1)
    return 3600 * hour + 60 * (minute - ahead) + second


@lru_cache(maxsize=4096)
def _days(text: str, calendar: _Calendar) -> _Readings:
    """Days since 1970. Many times share a date, so the slow part is done once for each."""
    text = _unaccented(text)
    numbers, words = re.findall(r"\d+", text), re.findall(r"[^\W\d_]+", text)
    is_introduced = not calendar.openers.isdisjoint(words[:1])  # as in "Reviewed in Canada on May 28, 2024"
    if not is_introduced and any(w not in calendar.months and w not in calendar.fillers for w in words):
        raise ValueError(text)
    # The last one, since a shortened weekday can look like a month.
    months = [calendar.months[word] for word in words if word in calendar.months]
    if months and len(numbers) == 2:
        year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
        return _Readings(*[_day(year, months[-1], int(day))] * 2)
    first, second, third = numbers
    if len(first) == 4:
        return _Readings(*[_day(first, int(second), int(third))] * 2)
    return _Readings(_day(third, int(second), int(first)), _day(third, int(first), int(second)))


def _day(year: str, month: int, day: int) -> int | None:
    century = {4: 0, 2: 2000 if int(year) < 70 else 1900}
    try:
        return date(century[len(year)] + int(year), month, day).toordinal() - _EPOCH_DAY
    except (KeyError, ValueError, OverflowError):
        return None


def _shown(value: str) -> str:
    return f"'{printable(value[:60])}'"


def parse_counts(values: Sequence[str], spellings: Spellings) -> NDArray[np.int64]:
    """1234, 1,234, 1.234, 12.0 and 1.2K are all counts. An empty value is 0."""
    counts, scales = {}, _scales(spellings)
    for value in dict.fromkeys(values):
        counts[value] = _count(value, scales)
        if counts[value] is None:
            raise InputError(
                f"Post {values.index(value) + 1} has '{printable(value[:60])}', which is not a count of "
                "reposts. Correct it, or name another column with --reposts-column."
            )
    return np.array([counts[value] for value in values], np.int64)


def _scales(spellings: Spellings) -> dict[str, float]:
    return {"": 1} | {word: scale for name, scale in SCALES.items() for word in spellings.lowered(name)}


def _count(value: str, scales: dict[str, float]) -> int | None:
    value = in_form("NFKC", value).strip().lower()
    if value in MISSING:
        return 0
    if grouped := _GROUPED.match(value):
        value = re.sub(r"\D", "", grouped[0])
    if not (scaled := _SCALED.fullmatch(value)) or scaled[2] not in scales:
        return None
    count = round(float(scaled[1].replace(",", ".")) * scales[scaled[2]], 6)
    return int(count) if count.is_integer() and count < 2**53 else None
