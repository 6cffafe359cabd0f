"""Finds the posts that exports share, also after they were joined into one file or lost their ids."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.arrays import Ints, word_keys
from tweetsent_core.progress import log
from tweetsent_core.text.copies import ROUNDED, first_rows

# A spreadsheet keeps 15 digits of a long id, and writes zeros for the rest.
CUT_ID = re.compile(r"\d{15}0+")
# Real feeds have a few posts that were sent twice.
FEWEST_TO_MENTION, LEAST_SHARE_TO_MENTION = 5, 0.02


def same_posts(
    ids: Sequence[str],
    texts: Sequence[str],
    entities: Sequence[str],
    authors: Sequence[str],
    times: NDArray[np.datetime64],
    files: Sequence[str],
) -> Ints:
    """For each row, the first row that holds the same post."""
    timed = (~np.isnat(times)).nonzero()[0]
    keys = word_keys(texts[row].strip() for row in timed.tolist()) + times[timed].astype(np.int64)
    _, key_numbers, uses = np.unique(keys, return_inverse=True, return_counts=True)
    is_twin = uses[key_numbers] > 1
    key_of_row = dict(zip(timed[is_twin].tolist(), keys[is_twin].tolist(), strict=True))
    twins: dict[int, list[int]] = {}
    for row, key in key_of_row.items():
        twins.setdefault(key, []).append(row)
    # Many people post the same words on one day, so a date alone is no sign of an overlap.
    has_clock = times != times.astype("datetime64[D]")
    clocked = {row: key for row, key in key_of_row.items() if has_clock[row]}
    ids, authors, exports = list(ids), list(authors), _exports(clocked, texts, times, files)
    for rows in twins.values():
        # Rows of different exports are compared by what all of them have.
        if len({exports[row] for row in rows}) > 1 and any(_is_lost(ids[row]) for row in rows):
            has_authors = all(authors[row] for row in rows)
            for row in rows:
                ids[row], authors[row] = "", authors[row] if has_authors else ""
    first = first_rows(ids, texts, entities, authors, times, exports)
    unsigned = (row for row in clocked if first[row] == row and not (ids[row] or authors[row]))
    alike = [count - 1 for count in Counter((clocked[row], entities[row]) for row in unsigned).values()]
    if np.count_nonzero(alike) >= max(FEWEST_TO_MENTION, LEAST_SHARE_TO_MENTION * len(texts)):
        log.warning(
            f"{sum(alike):,} posts have the text and time of another in their file, and no id or author, so "
            "each counts. If the file was made from exports that overlap, give those instead."
        )
    return first


def _exports(
    key_of_row: Mapping[int, int], texts: Sequence[str], times: NDArray[np.datetime64], files: Sequence[str]
) -> list[str]:
    """Each row's export. In a file, a new one starts where three different posts in a row come again."""
    starts, seen = [], dict[tuple[object, ...], int]()
    for row in key_of_row:
        if row + 1 in key_of_row and row + 2 in key_of_row:
            run = files[row], key_of_row[row], key_of_row[row + 1], key_of_row[row + 2]
            if run in seen and len(set(texts[row : row + 3])) == 3 and times[row] != times[row + 2]:
                # The overlap may open with reposts, which are no run of different posts.
                gap, start = row - seen[run], row
                while start > seen[run] + 3 and key_of_row.get(start - 1) == key_of_row.get(
                    start - 1 - gap, 0
                ):
                    start -= 1
                starts.append(start)
                seen.clear()
            seen.setdefault(run, row)
    if not starts:
        return list(files)
    numbers = np.searchsorted(sorted(starts), np.arange(len(files)), "right").tolist()
    return [f"{number} {file}" for number, file in zip(numbers, files, strict=True)]


def _is_lost(post_id: str) -> bool:
    return not post_id or bool(ROUNDED.fullmatch(post_id) or CUT_ID.fullmatch(post_id))
