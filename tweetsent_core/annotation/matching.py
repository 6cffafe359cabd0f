"""Tells which post a row of a sheet is about, though a spreadsheet may have changed its key or its text."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

from tweetsent_core.annotation.journal import KEY, key_of
from tweetsent_core.annotation.label_column import is_post
from tweetsent_core.errors import InputError

LEAST_LIKENESS = 0.6
# What a spreadsheet puts before a formula, or in place of a character that its encoding lacks.
DAMAGE = set("'?\ufffd \t\r\n")
# No wrong encoding turns a character into this one or a later one.
FIRST_EMOJI = "\u2600"


def essence(text: str) -> str:
    """What survives any encoding: the ASCII letters and digits. Failing those, the text as it is."""
    return _letters(text) or _bare(text)


def could_be(cell: str, text: str) -> bool:
    """Whether saving the text in a spreadsheet could have made this cell."""
    if not is_post(cell):
        return True
    added = set(cell) - set(text) - DAMAGE
    return (letters := _letters(cell)) == _letters(text) and not any(
        not letters or character >= FIRST_EMOJI for character in added
    )


def as_posted(cell: str) -> tuple[str, str]:
    """The cell, and the cell less the apostrophe that kept it from being a formula."""
    return cell, cell.removeprefix("'")


def is_key(cell: str) -> bool:
    return bool(re.fullmatch("k[0-9a-f]{16}", cell))


class PostFinder:
    """`known` has the posts' texts by key. A key whose text is not known has ""."""

    def __init__(self, file: str | Path, known: Mapping[str, str]) -> None:
        self._file, self._known = file, known

    def find(self, row: int, key: str, cell: str) -> tuple[str, str]:
        """The post's key and text. If it is none of the known ones, the cell is taken as it is."""
        texts = {key_of(text): text for text in as_posted(cell)} if is_post(cell) else {}
        if key in texts:
            return key, texts[key]
        others = [other for other in texts if other in self._known]
        if is_key(key):
            posted = self._known[key]
            if texts and (others or (posted and not _is_like(cell, posted))) and not could_be(cell, posted):
                raise InputError(
                    f"{self._file}: the {KEY} in row {row + 2} belongs to another text, as happens when only "
                    f"some columns are sorted. Undo that or, if each label is beside its text, delete the "
                    f"{KEY} column."
                )
            return key, posted or (cell if texts else "")
        if not texts:
            raise InputError(
                f"{self._file}: row {row + 2} has lost its post and its {KEY}. Restore one, or clear it."
            )
        if others:
            return others[0], texts[others[0]]
        alike = [post for post in self._by_essence.get(essence(cell), []) if could_be(cell, post[1])]
        alike = [post for post in alike if _bare(post[1]) == _bare(cell)][:1] or alike
        return alike[0] if len(alike) == 1 else (key_of(cell), cell)

    @cached_property
    def _by_essence(self) -> dict[str, list[tuple[str, str]]]:
        posts: dict[str, list[tuple[str, str]]] = {}
        for key, text in self._known.items():
            posts.setdefault(essence(text), []).append((key, text))
        return posts


def _is_like(cell: str, posted: str) -> bool:
    """A person may have mended a word, and a spreadsheet makes a date of 10/10."""
    likeness = SequenceMatcher(None, _letters(cell)[:1000], _letters(posted)[:1000], autojunk=False).ratio()
    return likeness >= LEAST_LIKENESS or not any(map(str.isalpha, posted))


def _letters(text: str) -> str:
    return re.sub("[^a-z0-9]+", "", text.lower())


def _bare(text: str) -> str:
    return " ".join(text.split()).lstrip("'")
