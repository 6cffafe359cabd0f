"""How the installed packs' languages write column names, dates, counts and labels in files."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from tweetsent_core.errors import choices
from tweetsent_core.io.spellings import MEANINGS, Spellings
from tweetsent_core.packs.folder import RESOURCES, Fault, Report, pack_folder, read_settings, refuse, rows
from tweetsent_core.registry import registry

SPELLINGS_FILE = "spellings.tsv"


@cache
def installed_spellings() -> Spellings:
    """Those of every pack at once, since a file's header need not be in its posts' language."""
    folders = [RESOURCES / "common", *map(pack_folder, registry().names("language"))]
    return Spellings(row for folder in folders for row in read_spellings(folder))


@cache
def label_spellings() -> dict[str, Any]:
    """Each way of writing a class name that some installed pack knows."""
    return {
        str(spelling).lower(): label
        for code in registry().names("language")
        for label, spellings in read_settings(pack_folder(code)).labels.items()
        for spelling in spellings
    }


def read_spellings(folder: Path, report: Report = refuse) -> Iterator[tuple[str, list[str]]]:
    file = folder / SPELLINGS_FILE
    for line, (meaning, *words) in rows(file):
        if meaning in MEANINGS:
            yield meaning, list(filter(None, words))
        else:
            report(Fault(file, line, f"unknown meaning '{meaning}'. {choices(meaning, MEANINGS)}"))
