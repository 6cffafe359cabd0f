"""Finds which column holds the text, the id, the author and so on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.columns import SCORED_ROLES, Column, hint, is_datum, keys_of, name_words, score
from tweetsent_core.io.columns import name_key as name_key
from tweetsent_core.io.options import ROLES, ReadOptions, Spellings
from tweetsent_core.io.terminal import printable
from tweetsent_core.io.times import possible_times

# A reader adds this column when the words to score lie in no single field, as in a repost.
SCORED_TEXT = "scored_text"
# An output has these where reading it would otherwise give other texts, times or authors than its input did.
SCORED = {role: f"scored_{role}" for role in SCORED_ROLES}
# In a schema's metadata: the names are a table's first row, which might be a post.
NAMED_BY_FIRST_ROW = b"named_by_first_row"
_CLEAR_LEAD = 3  # times the next column's score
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
    unread: list[str] = field(default_factory=list)  # other columns of prose
    annotators: list[str] = field(default_factory=list)  # where several columns hold labels
    is_guess: bool = False
    by_default: "FileRoles | None" = None  # the text without --text-column, if that is another one

    def summary(self) -> str:
        taken = {role: [self.columns.get(role)] for role in SCORED}
        taken["text"].insert(0, self.title_column)
        shown = {role: _listed([n for n in names if n is not None], " + ") for role, names in taken.items()}
        shown["text"] += f" (not read: {_listed(self.unread, ', ')})" * bool(self.unread)
        missing = {role: "unclear" if role in self.doubts else "none found" for role in SCORED}
        return ", ".join(f"{role}: {shown[role] or missing[role]}" for role in SCORED)


def likeliest(role: str, columns: Sequence[Column], text: str = "") -> list[Column]:
    """The best column for one of SCORED_ROLES, then any that differ from it and are about as good."""
    scores = {column: found for column in columns if (found := score(role, column, name_words(text)))}
    if role == "text" and any(_outranks_a_description(column) for column in scores):
        scores = {c: found for c, found in scores.items() if c.says("text_word") or not c.says("description")}
    top = max(scores.values(), default=0)
    close = [column for column, found in scores.items() if _CLEAR_LEAD * found >= top]
    if role == "text":  # of equals, the one that is not cut short
        close.sort(key=lambda column: -sum(map(len, column.values)))
    if not close:
        return []
    best, *close = sorted(close, key=lambda column: (column.rank(role), scores[column]), reverse=True)
    # Of a person's name and id, say, either tells voices apart.
    if role == "author" and not (best.rank(role) and best.values):
        return [best]
    # Between usual names, the surer one settles it.
    rivals = [column for column in close if not 0 < column.rank(role) < best.rank(role)]
    return [best, *(rival for rival in rivals if not _agree(role, best, rival))]


def _outranks_a_description(column: Column) -> bool:
    """A description is as often the author's or the product's as the post. A template is the staff's."""
    is_template = column.variety > 0.7 and column.freshness < 0.3 and not column.says("text_word")
    is_named = column.says("text_word", "text") and hint("text", column) > 1
    return is_named and column.length > 0 and not is_template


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
    # In a table flattened from tweets, these hold what the outer text cuts off. They are no rivals of it.
    fuller = [name for name in spellings["api_fuller_text"] if name in names]
    outer = [column for column in columns.values() if column.name not in fuller]
    found = [column.name for column in likeliest("text", outer)] or fuller[:1]
    roles = FileRoles(fuller + found)
    if len(found) == 1:
        at, text = names.index(found[0]), columns[found[0]]
        titles = (name for n, name in enumerate(names) if _is_title(columns[name], text, n == at - 1))
        roles.title_column, roles.is_guess = next(titles, None), hint("text", text) <= 1
        others = (columns[name] for name in names if name not in (*roles.text_columns, roles.title_column))
        roles.unread = [each.name for each in others if _is_prose(each) and not _agree("text", text, each)]
    return found, roles


def _is_prose(column: Column) -> bool:
    """People's own words, as far as the name and the values show."""
    is_varied = column.variety > 0.5 and column.length >= 2 and column.freshness > 0.5
    return is_varied and hint("text", column) >= 0.1


def _is_title(column: Column, text: Column, is_before: bool) -> bool:
    """The post's own title. That of a product, a place or a video is repeated, capitalised or named so."""
    own_words = keys_of(column.spellings, "title", "text") | text.words
    is_named = column.says("title") and column.words <= own_words
    # With no header, it is a column of short phrases just before the text.
    is_placed = is_before and _NUMBERED.fullmatch(column.name) and not column.holds_times
    if column is text or not (is_named or (is_placed and column.length > 1)) or not column.length:
        return False
    phrases = [re.findall(r"\b[^\W\d]{4,}", value) for value in column.distinct if " " in value]
    names = sum(all(map(str.istitle, words)) for words in phrases if words)
    is_own = 2 * sum(column.values.count(value) == 1 for value in column.distinct) >= len(column.values)
    # A ticket always has a subject, and only at times a comment on how it was handled.
    return is_own and names <= 0.8 * len(phrases) and (text.fill >= 0.4 * column.fill or not text.values)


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
    if options.text_column is not None:
        found, default = find_text(columns, spellings, None)
        if default.text_columns != texts or default.title_column:
            roles.by_default = default if len(found) == 1 else FileRoles()
    text = "".join(texts)
    is_inner = options.text_column and text not in spellings["api_fuller_text"]
    record = text[: text.find(".") + 1] if is_inner else ""
    for role in ROLES:
        wanted = options.column(role)
        found = candidates(role, names, spellings, wanted)
        if role == "label" and wanted and not found:
            each = [candidates(role, names, spellings, name.strip()) for name in wanted.split(",")]
            roles.annotators = list(dict.fromkeys(own[0] for own in each)) if all(each) else []
            found = roles.annotators[:1]
        if wanted is not None and not found:
            advice = printable(choices(wanted, [name[:60] for name in names]))
            raise UsageError(f"{file} has no column '{wanted}', which --{role}-column names. {advice}")
        if role == "text":
            found = texts
        elif wanted is None and SCORED.get(role) in names:
            found = [SCORED[role]]
        elif role in SCORED and wanted is None:
            free = [each for name, each in columns.items() if name not in (*texts, roles.title_column)]
            # A record that was named inside another has its own time and author, or else its parent's.
            own = [each for each in free if each.name.startswith(record)] if record else []
            found = [each.name for each in likeliest(role, own, text) or likeliest(role, free, text)]
        if len(found) == 1:
            roles.columns[role] = found[0]
        elif found:
            either = " or ".join(_with_a_value(columns[name]) for name in sorted(found[:5], key=names.index))
            roles.doubts[role] = f"In {file}, the {role} could be {either}. Choose one with --{role}-column."
    if "text" in roles.doubts:
        raise InputError(roles.doubts["text"])
    lists = [name for name in texts or names if columns[name].share(_RECORDS.match) > 0.5]
    if lists:
        raise InputError(
            f"In {file}, {_listed(lists[:1], '')} holds lists of records, not posts. For a JSON file, name "
            f"the records' field that has the text, as in --text-column {printable(lists[0][:60])}.text."
        )
    if not texts or (may_lack_header and options.text_column is None and not _has_header(columns, texts[0])):
        raise InputError(
            f"Can't tell which column of {file} holds the text. Its columns: {_listed(names, ', ')}. "
            "Name one with --text-column. If the file has no header, give its number, as in column_1."
        )
    clocks = [name for name in _named("clock", names, spellings) if name != roles.columns.get("time")]
    roles.clock_column = clocks[0] if len(clocks) == 1 else None
    return roles


def _has_header(columns: Mapping[str, Column], text: str) -> bool:
    """Whether anything shows that the first row is no post."""
    own, spellings = columns[text], columns[text].spellings
    is_hinted = own.says("text_word", "text", "prose_word", "description", "title")
    if own.rank("text") or (is_hinted and (" " not in text.strip() or text.istitle())):
        return True
    if re.fullmatch(r"\w*[\d_]\w*", text) or (len(columns) > 1 and text.rstrip().endswith(("?", ":"))):
        return True
    over_data = [is_datum(name, spellings) for name, column in columns.items() if column.holds_data]
    kinds = [kind for each in ROLES.values() for kind in each]
    is_named = any(each.is_called(*kinds) or each.names_a_person for each in columns.values())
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
