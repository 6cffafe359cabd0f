"""Finds an audit's posts among all the posts, though a spreadsheet may have changed ids or texts."""

import heapq
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.errors import InputError
from tweetsent_core.io.arrays import string_array, to_arrow
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.learning.labelled import is_post
from tweetsent_core.progress import log
from tweetsent_core.shares.audit import DRAW_ONE, Audit, post_keys

MOST_MISSING = 0.1


class Found(NamedTuple):
    lot: float
    """Of several posts that fit equally, those with the highest lots are taken."""
    row: int
    group: int
    place: int
    probabilities: list[float]


class Matcher:
    """A row of the audit is the post with its key and its letters or, failing one, with its text."""

    def __init__(self, audit: Audit) -> None:
        self.audit, self._rows_before, self._random = audit, 0, np.random.default_rng(0)
        self._by_key = [
            (key, _letters(text) if is_post(text) else None)
            for key, text in zip(audit.keys, audit.texts, strict=True)
        ]
        self._by_text = [_bare(text) for text in audit.texts]
        self._wanted = Counter[Hashable]([*self._by_key, *self._by_text])
        self._found: dict[Hashable, list[Found]] = {clue: [] for clue in self._wanted}
        self._keys = string_array([key for key in audit.keys if key])
        self._texts = string_array([text for text in self._by_text if text])

    def look_in(self, posts: PostBatch, groups: Ints, places: Ints, probabilities: Floats) -> None:
        for row, clue in self._clues(posts):
            if clue in self._found:
                kept, number = self._found[clue], self._rows_before + row
                post = Found(
                    self._random.random(), number, groups[row], places[row], probabilities[row].tolist()
                )
                (heapq.heappush if len(kept) < self._wanted[clue] else heapq.heappushpop)(kept, post)
        self._rows_before += len(posts)

    def finish(self) -> list[tuple[Found, int]]:
        """Each audited post, with its class."""
        name, classes = self.audit.name, self.audit.classes.tolist()
        taken: dict[int, tuple[Found, int]] = {}

        def take(clue: Hashable, label: int) -> bool:
            for post in sorted(self._found[clue], reverse=True):
                if post.row not in taken:
                    taken[post.row] = post, label
                    return True
            return False

        left = []
        for row, (clue, label) in enumerate(zip(self._by_key, classes, strict=True)):
            if not self._found[clue]:
                left.append(row)
            elif not take(clue, label) and all(taken[post.row][1] != label for post in self._found[clue]):
                raise InputError(f"{name} gives post {clue[0][:40]} two different labels. Leave one.")
        if missing := [row for row in left if not take(self._by_text[row], classes[row])]:
            fault = (
                f"{len(missing):,} of the {len(classes):,} labelled posts in {name} are not among the posts, "
                f"such as {self.audit.texts[missing[0]][:60]!r}."
            )
            if len(missing) > MOST_MISSING * len(classes):
                raise InputError(f"{fault} An audit must come from the same files. {DRAW_ONE}")
            log.warning("%s They are left out.", fault)
        return list(taken.values())

    def _clues(self, posts: PostBatch) -> Iterator[tuple[int, Hashable]]:
        keys = post_keys(posts, self._rows_before, self.audit.are_ids)
        texts = pc.utf8_ltrim(pc.utf8_trim_whitespace(posts.text_array), "'")
        fits = pc.or_(pc.is_in(keys, self._keys), pc.is_in(texts, self._texts))
        rows = to_arrow(np.from_dlpack(pc.indices_nonzero(fits)))
        for row, key, text in zip(
            *(a.to_pylist() for a in (rows, keys.take(rows), texts.take(rows))), strict=True
        ):
            yield row, text
            if key:
                yield from ((row, (key, letters)) for letters in (_letters(text), None))


def _bare(text: str) -> str:
    """Without the apostrophe that keeps a cell from being a formula."""
    return text.strip().lstrip("'")


def _letters(text: str) -> str:
    return re.sub("[^a-z0-9]", "", text.lower())
