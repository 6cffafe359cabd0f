"""How the installed packs' languages write column names, dates and counts in files."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tweetsent_core.errors import choices
from tweetsent_core.io.spellings import MEANINGS, Spellings
from tweetsent_core.packs.folder import RESOURCES, Fault, Report, pack_folder, refuse, rows
from tweetsent_core.registry import registry

SPELLINGS_FILE = "spellings.tsv"


@cache
def installed_spellings() -> Spellings:
    """Those of every pack at once, since a file's header need not be in its posts' language."""
    folders = [RESOURCES / "common", *map(pack_folder, registry().names("language"))]
    return Spellings(row for folder in folders for row in read_spellings(folder))


def read_spellings(folder: Path, report: Report = refuse) -> Iterator[tuple[str, list[str]]]:
    file = folder / SPELLINGS_FILE
    for line, (meaning, *words) in rows(file):
        if meaning in MEANINGS:
            yield meaning, list(filter(None, words))
        else:
            report(Fault(file, line, f"unknown meaning '{meaning}'. {choices(meaning, MEANINGS)}"))
