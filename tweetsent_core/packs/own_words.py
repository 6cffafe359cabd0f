"""A user's own lexicon entries, phrases, slang, negators and protected words."""

import csv
import dataclasses
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tweetsent_core.errors import InputError, choices
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.packs.folder import Fault, refuse
from tweetsent_core.packs.tables import PACK_TABLES, Tables
from tweetsent_core.packs.writing import MARKS, Writing

KINDS = {
    "lexicon": "lexicon",
    "phrase": "lexicon",
    "slang": "slang",
    "negator": "negators",
    "false_negation": "false_negations",
    "intensifier": "intensifiers",
    "diminisher": "diminishers",
    "contrast": "contrasts",
    "stopword": "stopwords",
    "protected": "protected",
    "news_account": "news_accounts",
    "person": "people",
}
# The names that a header may give the columns. Other columns, such as notes, are passed over.
COLUMNS = (("kind", "type"), ("term", "word"), ("value", "score", "weight"), ("negated", "side"))
LETTERS = rf"\w[\w{MARKS}\u0eb1-\u0ecd\u17b6-\u17d3]*"
WORDS = re.compile(rf"{LETTERS}(?:['-]{LETTERS})*|\.+|[!?]+|\S")
ROLES = ("negators", "false_negations", "intensifiers", "diminishers", "contrasts")
NUMBER = re.compile(r"[-+−]?\d+([.,]\d+)?")
EMOJI_DECORATION = re.compile("[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")


def read_own_words(files: Iterable[str | Path]) -> Tables:
    """Rows are `kind, term, value`, or just `term, score` for the lexicon."""
    own = Tables("own")
    for file in map(Path, files):
        for line, cells in _rows(file):
            kind = cells[0].lower().replace(" ", "_")
            if len(cells) > 1 and NUMBER.fullmatch(cells[1]) and (len(cells) == 2 or kind not in KINDS):
                kind, cells = "lexicon", ["", *cells]
            table = KINDS.get(kind.removesuffix("s"))
            if table is None:
                problem = f"'{cells[0]}' is not a kind of entry, and has no score after it."
                refuse(Fault(file, line, f"{problem} {choices(kind, KINDS)}"))
            if table == "negators":
                cells = [cells[0], *filter(None, cells[1:])]  # under a header, the side comes after no value
            try:
                value = PACK_TABLES[table].value(cells[1:])
            except ValueError as error:
                refuse(Fault(file, line, str(error)))
            term = " ".join(EMOJI_DECORATION.sub("", cells[1]).replace("’", "'").split())
            if re.match(r"@\w\w", term) and table not in ("news_accounts", "protected"):
                refuse(Fault(file, line, "a handle carries no sentiment, so this entry would never match"))
            if " " in term:
                term = " ".join(WORDS.findall(term))
            if table == "slang" and " " in term:
                refuse(Fault(file, line, "a slang form is one word; give a phrase a score instead"))
            getattr(own, table)[term] = value
    return own


def with_own_words(tables: Tables, own: Tables) -> Tables:
    """The user's entries replace whatever the pack says about the same terms."""
    writing = Writing(tables)
    added = {name: {_term(t, writing): v for t, v in getattr(own, name).items()} for name in KINDS.values()}
    added["slang"] = {form: writing.term(normal) for form, normal in added["slang"].items()}
    symbols: dict[str, dict[str, Any]] = {
        "emoticons": {
            form: (score, term)
            for term, (score, _) in own.lexicon.items()
            for form in _as_symbol(term, tables)
        },
        "emoji": {t: score for t, (score, _) in own.lexicon.items() if t in tables.emoji},
    }
    meaningful = {term for name in ("lexicon", *ROLES) for term in added[name]}
    kept = meaningful | added["protected"].keys()
    replaced = dict.fromkeys(("lexicon", "stopwords", "people", *ROLES), meaningful)
    replaced |= {"slang": kept, "protected": set(added["slang"])}
    added["protected"] |= dict.fromkeys(term for term in kept if " " not in term)
    changes = {
        name: {term: v for term, v in getattr(tables, name).items() if term not in replaced.get(name, ())}
        | new
        for name, new in (added | symbols).items()
    }
    return dataclasses.replace(tables, **changes)  # type: ignore[arg-type]


def scored_terms(own: Tables, writing: Writing) -> set[str]:
    return set(own.lexicon) | {_term(term, writing) for term in own.lexicon}


def _as_symbol(term: str, tables: Tables) -> set[str]:
    """A term such as `a+` is kept in one piece only if the tokenizer takes it for an emoticon."""
    if term in tables.emoticons:
        return {term}
    is_cut = " " not in term and len(WORDS.findall(_term(term, Writing(tables)))) > 1 and "\u200d" not in term
    return {term, term.lower(), term.upper()} if is_cut else set()


def _term(written: str, writing: Writing) -> str:
    return writing.term(written).lstrip("#@") or written


def _rows(file: Path) -> Iterator[tuple[int, list[str]]]:
    from tweetsent_core.io.source import Source, input_errors

    with input_errors(str(file)), Source(str(file), file, ReadOptions()).open_text() as stream:
        text = unicodedata.normalize("NFC", stream.read())
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    content = re.sub(r"(?m)^# .*$", "", text)
    starts = re.findall(r"(?m)^[^\t;,\n]+([\t;,])", content)
    separator = max("\t;,", key=starts.count)
    reader = csv.reader(io.StringIO(content, newline=""), delimiter=separator, strict=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(f"{file}:{reader.line_num}: {error}") from None
    start = next((i for i, (_, cells) in enumerate(rows) if _places(cells)), None)
    places = None if start is None else _places(rows[start][1])
    for index, (line, cells) in enumerate(rows):
        if start is not None and index <= start:
            if index == start or len(list(filter(None, cells))) < 2:
                continue  # the header, or a title above it
        elif places:
            cells = [cells[place] for place in places if place < len(cells)]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def _places(cells: list[str]) -> list[int] | None:
    """If this is a header, where its columns are, in our order."""
    names = [cell.lower() for cell in cells]
    places = [next((names.index(name) for name in options if name in names), None) for options in COLUMNS]
    found = [place for place in places if place is not None]
    return found if places[1] is not None and len(found) > 1 else None
