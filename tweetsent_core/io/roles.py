"""Finds which column holds the text, the id, the author and so on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.columns import (
    BY_VALUES,
    LAST_RESORT,
    SCORES,
    UNLIKELY,
    Column,
    is_datum,
    keys_of,
    name_words,
)
from tweetsent_core.io.columns import name_key as name_key
from tweetsent_core.io.options import ROLES, ReadOptions, Spellings
from tweetsent_core.io.terminal import printable
from tweetsent_core.io.times import possible_times

# A reader adds this column when the words to score lie in no single field, as in a repost.
SCORED_TEXT = "scored_text"
# In a schema's metadata: the names are a table's first row, which might be a post.
NAMED_BY_FIRST_ROW = b"named_by_first_row"
_CLEAR_LEAD = 3  # times the next column's weight
_NUMBERED = re.compile(r"column_\d+")
_RECORDS = re.compile(r"""\[\s*(?:\{\s*["']|\]$)""")


def _named(kind: str, names: Sequence[str], spellings: Spellings) -> list[str]:
    keys = keys_of(spellings, kind)
    return [name for name in names if name_key(name) in keys]


def candidates(role: str, names: Sequence[str], spellings: Spellings, wanted: str | None = None) -> list[str]:
    """The columns that are named for the role; `wanted` is the name that the user gave."""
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
    text, about_text = keys_of(spellings, "text_word"), keys_of(spellings, "about_text")
    return [name for name in names if name_words(name) & text and not name_words(name) & about_text]


@dataclass
class FileRoles:
    """One file's columns by role. A row's text is its title, then the first of `text_columns` with any."""

    text_columns: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    file: str = ""
    clock_column: str | None = None
    title_column: str | None = None

    def summary(self) -> str:
        taken = {role: [self.columns.get(role)] for role in SCORES}
        taken["text"].insert(0, self.title_column)
        shown = {role: _listed([n for n in names if n is not None], " + ") for role, names in taken.items()}
        missing = {role: "unclear" if role in self.doubts else "none found" for role in SCORES}
        return ", ".join(f"{role}: {shown[role] or missing[role]}" for role in SCORES)


def likeliest(role: str, columns: Sequence[Column], text: str = "") -> list[Column]:
    """The best column for one of the roles in SCORES, then any that differ from it and are about as good."""
    score, text_words = SCORES[role], name_words(text)
    listed = [each for each in columns if each.listed_tier(role)]
    for group in (listed, columns):  # the others cost time, and can't beat a listed name that fits
        scored = [(each, found) for each in group if (found := score(each, text_words))]
        if any(found[0] > BY_VALUES for _, found in scored):
            break
    if role == "text" and any(c.says("text_word", "text") and found[0] > LAST_RESORT for c, found in scored):
        # A description is as often the author's or the product's as the post.
        scored = [(c, found) for c, found in scored if c.says("text_word") or not c.says("description")]
    if not scored:
        return []
    if role == "text":  # of equals, the one that is not cut short
        scored.sort(key=lambda pair: -sum(map(len, pair[0].values)))
    (best, (tier, weight)), *others = sorted(scored, key=lambda pair: pair[1], reverse=True)
    # Of a person's name and id, say, the more varied tells voices apart best.
    if (role == "author" and tier <= BY_VALUES) or (role == "time" and tier == UNLIKELY):
        return [best]
    rivals = [each for each, found in others if found[0] == tier and _CLEAR_LEAD * found[1] >= weight]
    return [best, *(rival for rival in rivals if not _agree(role, best, rival))]


def _agree(role: str, one: Column, other: Column) -> bool:
    """Whether most rows have the same in both, or times within a day, as a survey's start and end are."""
    pairs = [pair for pair in zip(one.cells, other.cells, strict=True) if all(pair)][:20]
    same = [a == b for a, b in pairs]
    if role == "time":
        times = [product(*(possible_times(cell, one.spellings) for cell in pair)) for pair in pairs]
        same = [any(abs(a - b) < 86_400 for a, b in readings) for readings in times]
    return 2 * sum(same) > len(same)


def find_text(
    columns: Mapping[str, Column], spellings: Spellings, wanted: str | None
) -> tuple[list[str], FileRoles]:
    """The columns that could be the text, and how to read it if there is just one."""
    names = list(columns)
    if wanted is not None:
        return (found := candidates("text", names, spellings, wanted)), FileRoles(found)
    if SCORED_TEXT in names:
        return [SCORED_TEXT], FileRoles([SCORED_TEXT, *candidates("text", names, spellings)])
    found = [column.name for column in likeliest("text", list(columns.values()))]
    # In a table flattened from tweets, these hold what the outer text cuts off.
    roles = FileRoles([name for name in spellings["api_fuller_text"] if name in names] + found)
    if len(found) == 1:
        at = names.index(found[0])
        titles = (name for n, name in enumerate(names) if _is_title(columns[name], found[0], n == at - 1))
        roles.title_column = next(titles, None)
    return found, roles


def _is_title(column: Column, text: str, is_before: bool) -> bool:
    """The post's own title. That of a product, a place or a video is repeated, capitalised or named so."""
    own_words = keys_of(column.spellings, "title", "text") | name_words(text)
    is_named = column.says("title") and column.words <= own_words
    # With no header, it is a column of short phrases just before the text.
    is_placed = is_before and _NUMBERED.fullmatch(column.name) and not column.holds_times
    if column.name == text or not column.length or not (is_named or (is_placed and column.length > 1)):
        return False
    phrases = [re.findall(r"\b[^\W\d]{4,}", value) for value in column.distinct if " " in value]
    names = sum(all(map(str.istitle, words)) for words in phrases if words)
    return column.variety > 0.7 and names <= 0.8 * len(phrases)


def titled(title: str, body: str) -> str:
    """A listening tool gives the start of a post as its title, and that is not read twice."""
    if body.lstrip().startswith((title := title.strip()).rstrip(".… ")):
        return body
    return f"{title}\n{body}" if body else title


def find_roles(
    file: str,
    columns: Mapping[str, Column],
    options: ReadOptions,
    spellings: Spellings,
    may_lack_header: bool,
) -> FileRoles:
    names = list(columns)
    texts, roles = find_text(columns, spellings, options.text_column)
    roles.file = file
    for role in ROLES:
        wanted = options.column(role)
        found = candidates(role, names, spellings, wanted)
        if wanted is not None and not found:
            hint = printable(choices(wanted, [name[:60] for name in names]))
            raise UsageError(f"{file} has no column '{wanted}', which --{role}-column names. {hint}")
        if role == "text":
            found = texts
        elif role in SCORES and wanted is None:
            free = [each for name, each in columns.items() if name not in (*texts, roles.title_column)]
            found = [column.name for column in likeliest(role, free, "".join(texts))]
        if len(found) == 1:
            roles.columns[role] = found[0]
        elif found:
            either = " or ".join(_with_a_value(columns[name]) for name in sorted(found[:5], key=names.index))
            roles.doubts[role] = f"In {file}, the {role} could be {either}. Choose one with --{role}-column."
    if "text" in roles.doubts:
        raise InputError(roles.doubts["text"])
    if not texts or (may_lack_header and options.text_column is None and not _has_header(columns, texts[0])):
        raise InputError(
            f"Can't tell which column of {file} holds the text. Its columns: {_listed(names, ', ')}. "
            "Name one with --text-column. If the file has no header, give its number, as in column_1."
        )
    if columns[texts[0]].share(_RECORDS.match) > 0.5:
        raise InputError(
            f"In {file}, {_listed(texts, '')} holds lists of records, not posts. For a JSON file, name the "
            f"records' field that has the text, as in --text-column {printable(texts[0][:60])}.text."
        )
    clocks = [name for name in _named("clock", names, spellings) if name != roles.columns.get("time")]
    roles.clock_column = clocks[0] if len(clocks) == 1 else None
    return roles


def _has_header(columns: Mapping[str, Column], text: str) -> bool:
    """Whether anything shows that the first row is no post."""
    own, spellings = columns[text], columns[text].spellings
    is_hinted = own.says("text_word", "text", "prose_word", "description", "title")
    if own.listed_tier("text") or (is_hinted and (" " not in text.strip() or text.istitle())):
        return True
    if re.fullmatch(r"\w*[\d_]\w*", text) or (len(columns) > 1 and text.rstrip().endswith(("?", ":"))):
        return True
    over_data = [is_datum(name, spellings) for name, column in columns.items() if column.holds_data]
    is_named = any(any(map(each.listed_tier, ROLES)) or each.names_a_person for each in columns.values())
    return is_named or (len(over_data) > 0 and not any(over_data))


def _with_a_value(column: Column) -> str:
    return f"{_listed([column.name], '')} (such as {_listed(column.values[:1] or [''], '')})"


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
