"""Turns a column of times, however they are spelled, into UTC."""

import logging
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.errors import InputError
from tweetsent_core.io.terminal import printable

_MONTH_NAMES = (
    "january januari enero", "february februari pebruari febrero", "march maret marzo", "april abril",
    "may mei mayo", "june juni junio", "july juli julio", "august agustus agosto agt ags",
    "september septiembre setiembre", "october oktober octubre", "november nopember noviembre",
    "december desember diciembre",
)  # fmt: skip
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
}
_WEEKDAYS = (
    "monday tuesday wednesday thursday friday saturday sunday senin selasa rabu kamis jumat sabtu minggu "
    "lunes martes miercoles jueves viernes sabado domingo"
)
_FILLERS = {name[:length] for name in _WEEKDAYS.split() for length in (3, 4, None)} | {
    "t", "at", "of", "st", "nd", "rd", "th", "de", "del", "a", "la", "las", "h", "pukul", "jam",
}  # fmt: skip
_ZONE_HOURS = {
    "z": 0, "utc": 0, "gmt": 0, "wib": 7, "wita": 8, "wit": 9, "cet": 1, "cest": 2,
    "est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
}  # fmt: skip
_CLOCK = re.compile(
    r"(?:(?<![\d:])(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?|(?<=\s)(\d\d?)\.(\d\d)(?:\.(\d\d))?(?![\d.]))"
    r"(?:\s*(?P<half>[ap])\.?\s?m\b\.?)?"
    rf"(?:\s*(?P<zone>{'|'.join(_ZONE_HOURS)})\b)?"
    r"(?:\s*(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?(?:\s*\([^()]*\))?"
)
_NUMBER = re.compile(r"([0-9]+)(?:[.,][0-9]+)?")
MISSING = {"", "nan", "nat", "none", "null", "na", "n/a", "-"}
_NOT_A_TIME = np.iinfo(np.int64).min
_DAY = 86_400
_EPOCH_DAY = date(1970, 1, 1).toordinal()
_SPREADSHEET_EPOCH_DAY = 25_569
_POSSIBLE = range(365 * _DAY, 130 * 365 * _DAY)  # 1971 to 2099; outside lie placeholders such as 0001-01-01
_UNREADABLE_SHARE = 0.05  # more than this is a spelling that we don't know, not a slip
_FIX = "Write the times as in 2024-06-03 07:50, or name another column with --time-column."

log = logging.getLogger("tweetsent")


class _Readings(NamedTuple):
    """What a value means if the day comes first, and if the month does. None where it can't."""

    day_first: int | None
    month_first: int | None


_EMPTY = _Readings(_NOT_A_TIME, _NOT_A_TIME)


def parse_times(values: Sequence[str], file: str = "") -> NDArray[np.datetime64]:
    """Seconds in UTC, and NaT for an empty value or a rare impossible one. No zone means UTC."""
    where = f"{file}: " if file else ""
    readings = {value: _read(value) for value in dict.fromkeys(values)}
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


def with_clock(day: str, clock: str) -> str:
    """A date and its time of day as one value, if that is what the two cells are."""
    is_date = day.strip().lower() not in MISSING and not _NUMBER.fullmatch(day) and not _CLOCK.search(day)
    return f"{day} {clock}" if is_date and _CLOCK.fullmatch(clock.strip().lower()) else day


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


def _read(value: str) -> _Readings:
    value = value.strip()
    if value.lower() in MISSING:
        return _EMPTY
    return _Readings(*(None if time is None or time not in _POSSIBLE else time for time in _spelled(value)))


def _spelled(value: str) -> _Readings:
    with suppress(ValueError):
        if number := _NUMBER.fullmatch(value):
            seconds = _from_number(number[1], value)
            return _Readings(seconds, seconds)
        with suppress(ValueError):
            seconds = _from_iso(value)
            return _Readings(seconds, seconds)
        if len(value) < 100:
            return _from_words(value.lower())
    return _Readings(None, None)


def _from_iso(value: str) -> int:
    if value[10:11] not in ("", "T", " ") or value[13:14] == ".":
        raise ValueError(value)  # Python would read 07.50 as half a second past seven
    moment = datetime.fromisoformat(value)
    return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())


def _from_number(digits: str, value: str) -> int:
    if len(digits) == 5:
        return round((float(value.replace(",", ".")) - _SPREADSHEET_EPOCH_DAY) * _DAY)
    if len(digits) in (8, 12, 14) and digits.startswith(("19", "20")):
        return int(datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}Z").timestamp())
    if len(digits) in (10, 13, 16, 19):  # since 1970, in seconds down to nanoseconds
        return int(digits[:10])
    raise ValueError(value)


def _from_words(value: str) -> _Readings:
    seconds = 0
    if clock := _CLOCK.search(value):
        seconds = _seconds_into_day(clock)
        value = f"{value[: clock.start()]} {value[clock.end() :]}"
    return _Readings(*(None if day is None else day * _DAY + seconds for day in _days(value)))


def _seconds_into_day(clock: re.Match[str]) -> int:
    hour, minute, second = (
        int(part or 0) for part in (clock.group(1, 2, 3) if clock[1] else clock.group(4, 5, 6))
    )
    if hour > (12 if clock["half"] else 24) or minute > 59 or second > 60:
        raise ValueError(clock[0])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    ahead = 60 * _ZONE_HOURS.get(clock["zone"], 0)
    if clock["sign"]:
        ahead = (60 * int(clock["hours"]) + int(clock["minutes"] or 0)) * (1 if clock["sign"] == "+" else -1)
    return 3600 * hour + 60 * (minute - ahead) + second


@lru_cache(maxsize=4096)
def _days(text: str) -> _Readings:
    """Days since 1970. Many times share a date, so the slow part is done once for each."""
    text = re.sub("['\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    numbers, words = re.findall(r"\d+", text), re.findall(r"[^\W\d_]+", text)
    if any(word not in _MONTHS and word not in _FILLERS for word in words):
        raise ValueError(text)
    # The last one, since "mar" can also be a Tuesday.
    months = [_MONTHS[word] for word in words if word in _MONTHS]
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
