"""Which authors name a person, and which rows are one post that was exported twice."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.arrays import Ints
from tweetsent_core.io.arrays import filled_text
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.roles import candidates, name_key
from tweetsent_core.io.spellings import any_of
from tweetsent_core.packs.spellings import installed_spellings

ENCLOSED = re.compile(r"\[[^\]]*\]|<[^>@]*>|\([^)]*\)|#[A-Z/0]+[!?]|\\N|-1|[-–—?._*]*")
# A spreadsheet writes a long id as 5.7E+17, which many posts then share.
ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+?\d+")
# A shorter id may be only a row's number in its own file.
SHORTEST_PLATFORM_ID = 10


def known(cells: Sequence[str]) -> list[str]:
    """The cells, with "" for each placeholder such as `[deleted]` or `N/A`."""
    placeholders = set(filter(_is_placeholder, set(cells)))
    return ["" if cell in placeholders else cell for cell in cells]


def cells_in_role(posts: PostBatch, role: str) -> list[str]:
    """Where several columns could have the role, rows hold one post only if they agree in all of them."""
    cells: list[str] = []
    for rows, roles in posts.runs:
        names = [roles.columns[role]] if role in roles.columns else []
        if role in roles.doubts:
            names = candidates(role, posts.table.column_names, posts.spellings)
        columns = [filled_text(posts.table[name].slice(len(cells), rows)).to_pylist() for name in names]
        cells += (" ".join(row).strip() for row in zip(*columns, strict=True)) if columns else [""] * rows
    return cells


def files_of(posts: PostBatch) -> list[str]:
    return [roles.file for rows, roles in posts.runs for _ in range(rows)]


def first_rows(
    ids: Sequence[str],
    texts: Sequence[str],
    entities: Sequence[str],
    authors: Sequence[str],
    times: NDArray[np.datetime64],
    files: Sequence[str],
) -> Ints:
    """For each row, the first that holds the same post. A post exported for two entities counts for each."""
    rows_of_id: dict[str, list[int]] = {}
    first, uses = np.arange(len(ids)), Counter(ids)
    is_timed = (~np.isnat(times)).tolist()
    wordings_used = Counter(text.strip() for text in compress(texts, is_timed)) if "" in uses else Counter()
    for row, post_id in enumerate(ids):
        if (uses[post_id] if post_id else wordings_used[texts[row].strip()]) > 1:
            rows_of_id.setdefault(post_id, []).append(row)
    for post_id, rows in rows_of_id.items():
        facts = [
            (" ".join(texts[row].split()), authors[row].casefold().removeprefix("@"), times[row].item())
            for row in rows
        ]
        wordings, people, dates = (
            {value for value in column if value} for column in zip(*facts, strict=True)
        )
        # Exports write one time in several zones and precisions, so it only tells short ids apart.
        is_one_post = (
            (post_id == "0" or not _is_placeholder(post_id))
            and not ROUNDED.fullmatch(post_id)
            and max(len(wordings), len(people)) <= 1
            and (len(dates) <= 1 or len(post_id) >= SHORTEST_PLATFORM_ID)
        )
        seen, unsigned = dict[Hashable, int](), Counter[Hashable]()
        for row, (wording, author, time) in zip(rows, facts, strict=True):
            key: tuple[Hashable, ...] = entities[row].casefold(), wording
            if is_one_post:
                first[row] = seen.setdefault(key, row)
            # With no id of its own, a post is known by its text, author and time. With no author either,
            # two people may have written it, and only another file can repeat it.
            elif wording and time:
                unsigned[files[row], key, time] += not author
                first[row] = seen.setdefault((key, time, author or unsigned[files[row], key, time]), row)
    return first


def _is_placeholder(cell: str) -> bool:
    key = name_key(cell)
    return bool(ENCLOSED.fullmatch(cell) or (key and cell[0] != "@" and _placeholder_words().fullmatch(key)))


@cache
def _placeholder_words() -> re.Pattern[str]:
    """What platforms, spreadsheets and programs write where they have no value."""
    meanings = "before_placeholder", "placeholder_author", "after_placeholder"
    before, word, after = (any_of(map(name_key, installed_spellings()[meaning])) for meaning in meanings)
    return re.compile(f"(?:{before})?(?:{word}|0*)(?:{after})?")
