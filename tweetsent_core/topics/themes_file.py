"""A file of themes, a name and a search on each line: the user's own, or the one that a run writes."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.topics.query import parse_query
from tweetsent_core.topics.themes import Definition, Theme

OwnThemes = Mapping[str, str] | str | Path | None
"""Searches by name, or a file with a line such as `Bags: bag* OR luggage` for each."""
THEMES_FILE = "themes.txt"
# The line of this name is no theme. Its posts teach no new one, so that a deleted theme stays away.
SEEN = "Learn nothing from"
# A name in quotes may hold anything. A quotation mark in it is doubled, as spreadsheets do.
LINE = re.compile(r'(?:"((?:[^"]|"")++)" *|([^:\uff1a=\t]+))[:\uff1a=\t](.*)')
NEEDS_QUOTES = re.compile(r'^[#"]|[:\uff1a=]')
EXAMPLE = "Bags: bag* OR luggage"
HEADER = """\
# This run's themes. Rename, edit or delete any, and give the file back with --themes.
# To merge two, give them the same name. The last line keeps those that you delete from being learned again.
"""


def read_own_themes(source: Mapping[str, str] | str) -> tuple[list[Definition], str]:
    """The themes, and the search of the SEEN line or "". Lines that share a name are one theme."""
    if isinstance(source, Mapping):
        written = [(f"The theme '{name}'", name, search) for name, search in source.items()]
    else:
        written = list(_lines(Path(source)))
    themes: dict[str, tuple[str, list[str]]] = {}
    for place, name, search in written:
        try:
            if not (name := " ".join(name.split())):
                raise UsageError("Each theme needs a name.")
            parse_query(search)
        except UsageError as error:
            raise UsageError(f"{place}: {error}") from None
        themes.setdefault(name.casefold(), (name, []))[1].append(" ".join(search.split()))
    seen = _either(themes.pop(SEEN.casefold(), (SEEN, []))[1])
    return [Definition(name, _either(searches), is_own=True) for name, searches in themes.values()], seen


def themes_text(themes: Sequence[Theme], seen: str) -> str:
    lines = [f"{_quoted(theme.name)}: {theme.search}\n" for theme in themes]
    searches = [theme.search for theme in themes if not theme.is_own]
    seen = " OR ".join(filter(None, [seen, *searches]))
    return HEADER + "".join(lines) + f"\n{SEEN}: {seen}\n" * bool(seen)


def _either(searches: list[str]) -> str:
    return searches[0] if len(searches) == 1 else " OR ".join(f"({search})" for search in searches)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if NEEDS_QUOTES.search(name) else name


def _lines(file: Path) -> Iterator[tuple[str, str, str]]:
    try:
        text = (content := file.read_bytes()).decode(json.detect_encoding(content))
    except OSError as error:
        raise InputError(f"Can't read the themes in {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"Can't read the themes in {file}. Save it as UTF-8 text.") from None
    lines = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1) if line.strip()[:1] not in "#"]
    if not lines:
        raise InputError(f"{file} has no themes. Write a line for each, as in: {EXAMPLE}")
    for number, line in lines:
        if not (found := LINE.fullmatch(line)):
            raise UsageError(f"{file}:{number}: Write a name, a colon and a search, as in: {EXAMPLE}")
        yield f"{file}:{number}", found[2] or found[1].replace('""', '"'), found[3]
