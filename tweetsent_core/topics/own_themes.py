"""A user's own themes: a name and a search for each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.model.model import POSTS_PER_BATCH
from tweetsent_core.progress import log
from tweetsent_core.topics.keywords import NONE
from tweetsent_core.topics.query import Query, folded, parse_query, parts_of

OwnThemes = Mapping[str, str] | str | Path | None
"""Searches by name, or a file with a line such as `Bags: bag* OR luggage` for each."""
LINE = re.compile(r"([^:=\t]+)[:=\t](.*)")


def read_own_themes(source: OwnThemes) -> dict[str, Query]:
    if source is None:
        return {}
    if isinstance(source, Mapping):
        written = [(f"The theme '{name}'", name, search) for name, search in source.items()]
    else:
        written = list(_lines(Path(source)))
    themes: dict[str, Query] = {}
    for place, name, search in written:
        try:
            if not name.strip() or name.strip().casefold() in map(str.casefold, themes):
                raise UsageError("Each theme needs a name of its own.")
            # In a search box the reader sees that nothing matches. A daily report would just be wrong.
            for part in parts_of(search):
                if part.upper() in ("AND", "OR", "NOT") and not part.isupper():
                    raise UsageError(f'Write {part.upper()} in capitals, or "{part}" in quotes for the word.')
            themes[name.strip()] = parse_query(search)
        except UsageError as error:
            raise UsageError(f"{place}: {error}") from None
    return themes


def own_theme_of(texts: Sequence[str], themes: Mapping[str, Query]) -> Ints:
    """For each post, the number of the first theme that it matches, or NONE."""
    theme = np.full(len(texts), NONE)
    for start in range(0, len(texts) if themes else 0, POSTS_PER_BATCH):
        part, plain = theme[start : start + POSTS_PER_BATCH], folded(texts[start : start + POSTS_PER_BATCH])
        for number, query in enumerate(themes.values()):
            part[query.matches(plain) & (part == NONE)] = number
    for number, name in enumerate(themes):
        if number not in theme:
            log.warning("No post is in the theme '%s'.", name)
    return theme


def _lines(file: Path) -> Iterator[tuple[str, str, str]]:
    try:
        text = file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Can't read the themes in {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"Can't read the themes in {file}. Save it as UTF-8 text.") from None
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()[:1] not in "#"]
    if not lines:
        raise InputError(f"{file} has no themes. Write a line for each, as in: Bags: bag* OR luggage")
    for number, line in lines:
        if not (found := LINE.fullmatch(line)):
            raise UsageError(
                f"{file}:{number}: Write a name, a colon and a search, as in: Bags: bag* OR luggage"
            )
        yield f"{file}:{number}", found[1], found[2]
