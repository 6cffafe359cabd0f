"""Finds which column holds the text, the id, the author and so on."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.options import ROLES, ReadOptions, Spellings, any_of
from tweetsent_core.io.terminal import printable

# A reader adds this column when the words to score lie in no single field, as in a repost.
SCORED_TEXT = "scored_text"


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name[:200]).casefold()))


@cache
def _keys(kind: str, spellings: Spellings) -> set[str]:
    return set(map(name_key, spellings[kind]))


def _named(kind: str, names: Sequence[str], spellings: Spellings) -> list[str]:
    keys = _keys(kind, spellings)
    return [name for name in names if name_key(name) in keys]


@cache
def _word(meaning: str, spellings: Spellings) -> re.Pattern[str]:
    return re.compile(f"(?<![a-z])({any_of(spellings[meaning])})(?![a-z])", re.IGNORECASE)


def candidates(role: str, names: Sequence[str], spellings: Spellings, wanted: str | None = None) -> list[str]:
    """The columns that could play the role; `wanted` is the name that the user gave."""
    if wanted is not None:
        if wanted in names:
            return [wanted]
        return [name for name in names if name_key(name) == name_key(wanted) != ""]
    return next(filter(None, (_named(kind, names, spellings) for kind in ROLES[role])), [])


def text_candidates(names: Sequence[str], spellings: Spellings, wanted: str | None = None) -> list[str]:
    """Failing a usual name, one such as `clean_text`, but not `text_length`."""
    found = candidates("text", names, spellings, wanted)
    if found or wanted is not None:
        return found
    if len(names) == 1 and " " in names[0].strip() and not names[0].istitle():
        return []  # it may be the first post
    text, about_text = _word("text_word", spellings), _word("about_text", spellings)
    return [name for name in names if text.search(name) and not about_text.search(name)]


@dataclass
class FileRoles:
    """One file's columns by role. A row's text is the first of `text_columns` that isn't empty."""

    text_columns: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    file: str = ""
    clock_column: str | None = None


def find_roles(
    file: str,
    names: Sequence[str],
    options: ReadOptions,
    spellings: Spellings,
    holds_counts: Callable[[str], bool],
) -> FileRoles:
    roles = FileRoles(file=file)
    for role in ROLES:
        wanted = options.column(role)
        found = candidates(role, names, spellings, wanted)
        if wanted is not None and not found:
            hint = printable(choices(wanted, [name[:60] for name in names]))
            raise UsageError(f"{file} has no column '{wanted}', which --{role}-column names. {hint}")
        if role == "text":
            found, roles.text_columns = text_columns(names, spellings, wanted, holds_counts)
        if len(found) == 1:
            roles.columns[role] = found[0]
        elif found:
            either = _listed(found, " or ")
            roles.doubts[role] = f"In {file}, the {role} could be {either}. Choose one with --{role}-column."
    if "text" in roles.doubts:
        raise InputError(roles.doubts["text"])
    if "text" not in roles.columns:
        raise InputError(
            f"Can't tell which column of {file} holds the text. Its columns: {_listed(names, ', ')}. "
            "Name one with --text-column. If the file has no header, give its number, as in column_1."
        )
    clocks = [name for name in _named("clock", names, spellings) if name != roles.columns.get("time")]
    roles.clock_column = clocks[0] if len(clocks) == 1 else None
    return roles


def text_columns(
    names: Sequence[str], spellings: Spellings, wanted: str | None, holds_counts: Callable[[str], bool]
) -> tuple[list[str], list[str]]:
    """The columns that could be the text, and those to read for it: the first that isn't empty holds it."""
    if wanted is None and SCORED_TEXT in names:
        return [SCORED_TEXT], [SCORED_TEXT, *candidates("text", names, spellings)]
    if wanted is not None:
        return (found := candidates("text", names, spellings, wanted)), found
    found = _likeliest_texts(names, spellings, holds_counts)
    # In a table flattened from tweets, these hold what the outer text cuts off.
    return found, [name for name in spellings["api_fuller_text"] if name in names] + found


def _likeliest_texts(
    names: Sequence[str], spellings: Spellings, holds_counts: Callable[[str], bool]
) -> list[str]:
    while found := text_candidates(names, spellings):
        # A listening tool's sheet has some of these names for counts, so their values decide.
        doubtful = _named("text_or_count", found, spellings) if len(names) > 1 else []
        counts = list(filter(holds_counts, doubtful))
        if len(counts) < len(found):
            return [name for name in found if name not in counts]
        names = [name for name in names if name not in counts]
    # A description is as often the author's as the post, so it is taken only if nothing else could be.
    return _named("description", names, spellings)


def unique_names(names: Sequence[str]) -> list[str]:
    """A repeated name gets a number: `note`, `note_2`."""
    taken, result = set(names), dict[str, None]()
    for position, name in enumerate(names, 1):
        unique = unused_name(name or f"column_{position}", taken) if name in result else name
        taken.add(unique)
        result[unique] = None
    return list(result)


def unused_name(name: str, taken: set[str]) -> str:
    unique, number = name, 1
    while unique in taken:
        number += 1
        unique = f"{name}_{number}"
    return unique


def _listed(names: Sequence[str], separator: str) -> str:
    shown = separator.join(f"'{printable(name[:60])}'" for name in names[:30])
    return shown + (f" and {len(names) - 30} more" if len(names) > 30 else "")
