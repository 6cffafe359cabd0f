"""Adds a word to a file of a user's own words, or removes one. Every other line stays as it was typed."""

import csv
import io
import unicodedata
from pathlib import Path

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import string_array
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.io.writers import defused
from tweetsent_core.packs.own_words import OwnWord, WordFile, header_places, own_word


def listed_words(path: Path) -> list[OwnWord]:
    """Newest first. Of a term's rows, only the last, which is the one that counts."""
    newest: dict[tuple[str, str], OwnWord] = {}
    for word in reversed(_opened(path).words):
        newest.setdefault((word.table, word.term), word)
    return list(newest.values())


def add_word(path: Path, term: str, score: float) -> None:
    term = unicodedata.normalize("NFC", " ".join(term.split()))
    if not term or defused(string_array([term]))[0].as_py() != term:
        raise UsageError("Give a word or a phrase, and not one that a spreadsheet would take for a formula.")
    file, cells = _opened(path), ["lexicon", term, f"{score:g}"]
    try:
        word = own_word(cells)
    except ValueError as error:
        raise UsageError(f"“{term}” was not added: {error}.") from None
    if file.words[-1:] == [word]:
        return
    text, rows = "".join(file.lines), [cells]
    ending = next((ending for ending in ("\r\n", "\r") if ending in text), "\n")
    if file.header:
        by_place = dict(zip(header_places(file.header), cells, strict=False))
        rows = [[by_place.get(place, "") for place in range(len(file.header))]]
    elif not file.words:
        rows.insert(0, ["kind", "term", "value"])
    elif not file.words[-1].cells[0]:
        rows = [cells[1:]]
    added = io.StringIO()
    csv.writer(added, delimiter=file.separator, lineterminator=ending).writerows(rows)
    gap = ending if text and not text.endswith(("\r", "\n")) else ""
    _save(file, text + gap + added.getvalue(), [*file.words, word])


def remove_word(path: Path, table: str, term: str) -> None:
    """With all its rows, or an earlier score would come back."""
    file = _opened(path)
    gone = {line for word in file.words if (word.table, word.term) == (table, term) for line in word.lines}
    if gone:
        text = "".join(content for line, content in enumerate(file.lines) if line not in gone)
        _save(file, text, [word for word in file.words if word.lines[0] not in gone])


def _opened(path: Path) -> WordFile:
    return WordFile.read(path) if path.exists() else WordFile(path, "", "utf-8")


def _save(file: WordFile, text: str, expected: list[OwnWord]) -> None:
    """The file changes only if it will then be read as intended."""
    try:
        content, words = text.encode(file.encoding, "surrogateescape"), WordFile(file.path, text, "").words
    except UnicodeEncodeError:
        raise InputError(
            f"{file.path} is in {file.encoding}, which lacks that word's letters. Save it as UTF-8."
        ) from None
    except InputError:
        words = None
    if words != expected:
        raise InputError(
            f"{file.path} would be misread after that change, so it is left as it is. "
            "Give it a header with the columns kind, term and value."
        )
    with atomic_file(file.path) as draft:
        draft.write_bytes(content)
