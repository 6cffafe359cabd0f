"""Adds one scored word or phrase to a file of a user's own words."""

import csv
import io
from pathlib import Path

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import string_array
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.io.formulas import defused
from tweetsent_core.packs.own_words import read_own_words

HEADER = b"kind,term,value\n"


def add_word(file: Path, term: str, score: float) -> None:
    """The file changes only if it can still be read. A term's last row is the one that counts."""
    term = " ".join(term.split())
    if not term or defused(string_array([term]))[0].as_py() != term:
        raise UsageError("Give a word or a phrase, and not one that a spreadsheet would take for a formula.")
    with atomic_file(file) as draft:
        content = (file.read_bytes() if file.exists() else b"").rstrip(b"\r\n") or HEADER.rstrip()
        # A spreadsheet may have saved it with another separator.
        separator, row = chr(max(b",;\t", key=content.splitlines()[0].count)), io.StringIO()
        csv.writer(row, delimiter=separator, lineterminator="\n").writerow(["lexicon", term, f"{score:g}"])
        try:
            draft.write_bytes((content.decode() + "\n" + row.getvalue()).encode())
        except UnicodeDecodeError:
            raise InputError(f"{file} is not in UTF-8. Save it so, and add the word again.") from None
        try:
            read_own_words([draft])
        except InputError as error:
            raise InputError(str(error).replace(str(draft), file.name)) from None
