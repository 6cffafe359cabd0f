"""Turns a column of repost counts, however they are spelled, into numbers."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.errors import InputError
from tweetsent_core.io.spellings import SCALES, Spellings
from tweetsent_core.io.terminal import printable
from tweetsent_core.io.times import MISSING

# A count is whole, so three digits after a point or a comma are thousands.
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[., ']\d{3})+(?=(?:[.,]00?)?$)")
_SCALED = re.compile(r"(\d+(?:[.,]\d+)?(?:e\+?\d\d?)?) ?(\D*)")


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


def are_counts(values: Sequence[str], spellings: Spellings) -> bool:
    scales = _scales(spellings)
    return any(values) and all(_count(value, scales) is not None for value in values)


def _scales(spellings: Spellings) -> dict[str, float]:
    return {"": 1} | {word: scale for name, scale in SCALES.items() for word in spellings.lowered(name)}


def _count(value: str, scales: dict[str, float]) -> int | None:
    value = unicodedata.normalize("NFKC", value).strip().lower()
    if value in MISSING:
        return 0
    if grouped := _GROUPED.match(value):
        value = re.sub(r"\D", "", grouped[0])
    if not (scaled := _SCALED.fullmatch(value)) or scaled[2] not in scales:
        return None
    count = round(float(scaled[1].replace(",", ".")) * scales[scaled[2]], 6)
    return int(count) if count.is_integer() and count < 2**53 else None
