"""A user's own lexicon entries, phrases, slang, negators and protected words."""

import codecs
import csv
import dataclasses
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tweetsent_core.errors import choices
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.kept import watched
from tweetsent_core.packs.tables import PACK_TABLES, Fault, Tables, refuse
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


@dataclasses.dataclass
class OwnWord:
    table: str
    term: str
    value: Any
    # Two entries are equal if they mean the same, however and wherever they are written.
    cells: list[str] = dataclasses.field(compare=False)
    """Its kind, which may be empty, its term and its values."""
    lines: range = dataclasses.field(compare=False)


class WordFile:
    """Rows are `kind, term, value`, or just `term, score` for the lexicon."""

    def __init__(self, path: Path, text: str, encoding: str) -> None:
        self.path, self.encoding = path, encoding
        self.lines = io.StringIO(text, newline="").readlines()
        lines = [unicodedata.normalize("NFC", line).rstrip("\r\n") + "\n" for line in self.lines]
        starts = re.findall(r"(?m)^(?!# )[^\t;,\n]+([\t;,])", "".join(lines))
        self.separator = max("\t;,", key=starts.count) if starts else ","
        rows = list(self._rows(lines))
        start = next((row for row, (_, cells) in enumerate(rows) if _is_header(cells)), -1)
        self.header = rows[start][1] if start >= 0 else []
        places = [place for place in header_places(self.header) if place is not None]
        self.words: list[OwnWord] = []
        for row, (span, cells) in enumerate(rows):
            if row == start or (row < start and len(list(filter(None, cells))) < 2):
                continue  # the header, or a title above it
            if places and row > start:
                cells = [cells[place] for place in places if place < len(cells)]
            while cells and not cells[-1]:
                cells.pop()
            try:
                self.words += [own_word(cells, span)] if cells else []
            except ValueError as error:
                refuse(Fault(path, span.stop, str(error)))

    @classmethod
    def read(cls, path: Path) -> "WordFile":
        from tweetsent_core.io.source import Source, input_errors

        source = Source(str(path), watched(path), ReadOptions())
        with input_errors(str(path)), source.open_text() as stream:
            has_mark = source.head_bytes.startswith(codecs.BOM_UTF8)
            encoding = source.encoding if has_mark else source.encoding.removesuffix("-sig")
            return cls(path, stream.read(), encoding)

    def _rows(self, lines: list[str]) -> Iterator[tuple[range, list[str]]]:
        done = 0
        # A comment starts where a row would, never inside a quoted cell.
        content = ("" if at == done and line.startswith("# ") else line for at, line in enumerate(lines))
        reader = csv.reader(content, delimiter=self.separator, strict=True)
        try:
            for cells in reader:
                yield range(done, done := reader.line_num), [cell.strip() for cell in cells]
        except csv.Error as error:
            refuse(Fault(self.path, reader.line_num, str(error)))


def own_word(cells: list[str], lines: range = range(0)) -> OwnWord:
    """Raises ValueError for a row that can't be one."""
    kind = cells[0].lower().replace(" ", "_")
    if len(cells) > 1 and NUMBER.fullmatch(cells[1]) and (len(cells) == 2 or kind not in KINDS):
        kind, cells = "lexicon", ["", *cells]
    table = KINDS.get(kind.removesuffix("s"))
    if table is None:
        raise ValueError(
            f"'{cells[0]}' is not a kind of entry, and has no score after it. {choices(kind, KINDS)}"
        )
    if table == "negators":
        cells = [cells[0], *filter(None, cells[1:])]  # under a header, an empty value precedes the side
    value = PACK_TABLES[table].value(cells[1:])
    term = " ".join(EMOJI_DECORATION.sub("", cells[1]).replace("’", "'").split())
    if re.match(r"@\w\w", term) and table not in ("news_accounts", "protected"):
        raise ValueError("a handle carries no sentiment, so this entry would never match")
    if " " in term:
        term = " ".join(WORDS.findall(term))
    if table == "slang" and " " in term:
        raise ValueError("a slang form is one word; give a phrase a score instead")
    return OwnWord(table, term, value, cells, lines)


def read_own_words(files: Iterable[str | Path]) -> Tables:
    own = Tables("own")
    for word in (word for file in files for word in WordFile.read(Path(file)).words):
        # A term's last row counts, even where a row between has it in another letter case.
        getattr(own, word.table).pop(word.term, None)
        getattr(own, word.table)[word.term] = word.value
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
    # A term that the user scores is no longer a non-answer. Nor are its words, which would still match it.
    scored = meaningful & tables.non_answers.keys()
    added["non_answers"], replaced["non_answers"] = {}, scored.union(*map(str.split, scored))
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


def header_places(cells: list[str]) -> list[int | None]:
    """Where a header has each of `COLUMNS`."""
    names = [cell.lower() for cell in cells]
    return [next((names.index(name) for name in options if name in names), None) for options in COLUMNS]


def _is_header(cells: list[str]) -> bool:
    kind, term, *values = header_places(cells)
    return term is not None and any(place is not None for place in (kind, *values))
