"""Reads a pack's folder. docs/pack-format.md describes the files."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeVar

from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.options import MEANINGS, Spellings
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.kept import watched
from tweetsent_core.packs.dictionary import wordfreq_codes, wordfreq_zipfs
from tweetsent_core.packs.tables import (
    COMMON_TABLES,
    COMPARISON_ROLES,
    COMPARISONS,
    NEGATES,
    PACK_TABLES,
    PLAIN_FORM_TABLES,
    Columns,
    Tables,
    upgraded,
)
from tweetsent_core.packs.writing import Writing, shown_by
from tweetsent_core.params import build_fields
from tweetsent_core.registry import registry

RESOURCES = Path(import_module("tweetsent_resources").__path__[0])
# The code of the pack that has no word lists.
ANY_LANGUAGE = "xx"
SHIPPED = "shipped"
SHIPPED_MODEL = "model.tweetsent"
FIRST_CELL = re.compile(r"(?m)^(?!# )[^\t\n]+")
AFFIX = re.compile(r"[^-\s]*-[^-\s]*")
ELIDED_TERM = re.compile(r"(?m)^[^\W\d_]+['’] *(?:\t|$)")
# What shows how a language is written: these tables, or if they are empty, its commonest words.
TELLING_TABLES = ("lexicon", "negators", "intensifiers", "diminishers", "contrasts", "stopwords")
TELLING_ZIPF, TELLING_WORDS = 6.0, 100
GAP = "..."
SPELLINGS_FILE = "spellings.tsv"


class Fault(NamedTuple):
    file: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


Report = Callable[[Fault], None]
Rule = TypeVar("Rule")


def refuse(fault: Fault) -> NoReturn:
    raise InputError(str(fault))


@dataclass(frozen=True)
class PackSettings:
    """pack.yaml."""

    name: str = ""
    wordfreq: str = ""
    borrows: list[str] = field(default_factory=list)
    mixes_in: list[str] = field(default_factory=list)
    elision: bool = False
    # For the pack with no word lists: wordfreq languages that must not be taken for an installed one.
    stands_for: list[str] = field(default_factory=list)
    stands_for_distant: list[str] = field(default_factory=list)
    # For that pack too: the only wordfreq languages in which a pretrained classifier is trusted.
    encoder_checked_in: list[str] = field(default_factory=list)
    # Bare types, because checking what is inside would import pydantic at every start.
    labels: dict = field(default_factory=dict)  # type: ignore[type-arg]
    recipe: dict = field(default_factory=dict)  # type: ignore[type-arg]


def read_settings(folder: Path) -> PackSettings:
    file = watched(folder / "pack.yaml")
    return _settings(file, file.read_bytes() if file.is_file() else None)


@lru_cache(maxsize=64)
def _settings(file: Path, content: bytes | None) -> PackSettings:
    """`content` only keys the cache: a run asks for each pack's settings many times."""
    data = upgraded(read_mapping(file))
    try:
        return build_fields(PackSettings, data, "")
    except UsageError as error:
        raise InputError(f"{file}: {error}") from None


def pack_folder(code: str) -> Path:
    try:
        return registry().path("language", code)
    except UsageError as error:
        raise UsageError(
            f"{error} Without a pack, the language '{ANY_LANGUAGE}' with the model 'accurate' reads about 30 "
            "more. `tweetsent pack new` starts a pack."
        ) from None


def shipped_file(code: str) -> Path:
    file = pack_folder(code) / SHIPPED_MODEL
    if not file.exists():
        raise UsageError(f"The '{code}' pack has no shipped model.")
    return file


def rows(file: Path) -> Iterator[tuple[int, list[str]]]:
    """Line numbers and cells. A table that a pack leaves out has no rows."""
    for line, content in enumerate(_text(watched(file)).split("\n"), 1):
        if content.strip() and not content.startswith("# ") and content != "#":
            yield line, [cell.strip() for cell in content.rstrip().split("\t")]


def first_column_words(file: Path) -> list[str]:
    """Every word of a table's terms. It is much quicker than reading the rows."""
    return " ".join(FIRST_CELL.findall(_text(file))).lower().split()


def terms_with(file: Path, value: str) -> list[str]:
    """The terms of one word whose other cells match this pattern."""
    return re.findall(rf"(?m)^([^\s#]+)(?=\t|$)\t?{value}\s*?$", _text(file).lower())


def _text(file: Path) -> str:
    watched(file, for_detection=True)
    try:
        return unicodedata.normalize("NFC", file.read_text(encoding="utf-8-sig")) if file.exists() else ""
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8. Save it as UTF-8 text.") from None


def read_table(
    file: Path, columns: Columns, report: Report = refuse, term: Callable[[str], str] = str.lower
) -> dict[str, Any]:
    table = {}
    for line, cells in rows(file):
        try:
            table[term(cells[0])] = columns.value(cells)
        except ValueError as error:
            report(Fault(file, line, str(error)))
    return table


def read_writing(folder: Path) -> Tables:
    """Only how the pack's language is written, which decides how its tables are read."""
    settings = read_settings(folder)
    texts = {name: _text(folder / f"{name}.tsv") for name in TELLING_TABLES}
    terms = FIRST_CELL.findall("\n".join(texts.values()))
    if not terms:
        terms = FIRST_CELL.findall(_text(folder / "words.tsv"))[:TELLING_WORDS]
        if settings.wordfreq in wordfreq_codes():
            terms += wordfreq_zipfs(settings.wordfreq, TELLING_ZIPF)
    elides = settings.elision or bool(ELIDED_TERM.search(f"{texts['stopwords']}\n{texts['negators']}"))
    return Tables(folder.name, elision=elides, **shown_by(terms))


def read_pack(folder: Path, report: Report = refuse) -> Tables:
    """A pack's own tables, without the common ones or those of other packs."""
    settings, written = read_settings(folder), read_writing(folder)
    writing = Writing(written)
    term = writing.lower if writing.is_plain else writing.term
    tables: dict[str, Any] = {
        name: read_table(folder / f"{name}.tsv", columns, report, term)
        for name, columns in PACK_TABLES.items()
    }
    tables["slang"] = {form: term(normal) for form, normal in tables["slang"].items()}
    return replace(
        written,
        wordfreq=settings.wordfreq or None,
        borrows=settings.borrows,
        affixes=read_affixes(folder, writing, report),
        rewrites=list(_rules(folder / "rewrites.tsv", _rewrite, writing, report)),
        **tables,
    )


def read_affixes(folder: Path, writing: Writing, report: Report = refuse) -> list[tuple[str, ...]]:
    return list(_rules(folder / "affixes.tsv", _affix, writing, report))


def read_frequencies(code: str) -> Tables:
    """Only what says which words belong to the language."""
    folder = pack_folder(code)
    words = read_table(folder / "words.tsv", PACK_TABLES["words"])
    return Tables(code, wordfreq=read_settings(folder).wordfreq or None, words=words)


def load_tables(folder: Path, code: str) -> Tables:
    """A pack with all that it draws on."""
    tables = read_pack(folder)
    tables.code = code
    for name, columns in COMMON_TABLES.items():
        setattr(tables, name, read_table(RESOURCES / "common" / f"{name}.tsv", columns, term=str))
    tables.guests = [read_pack(pack_folder(guest)) for guest in read_settings(folder).mixes_in]
    tables.neighbours = [read_frequencies(other) for other in registry().names("language") if other != code]
    return tables


def _rules(file: Path, parse: Callable[..., Rule], writing: Writing, report: Report) -> Iterator[Rule]:
    for line, cells in rows(file):
        try:
            yield parse(*map(writing.plain, cells))
        except (ValueError, IndexError, re.error) as error:
            report(Fault(file, line, str(error)))


def _affix(source: str, target: str = "", *more: str) -> tuple[str, ...]:
    if more not in ((), (NEGATES,)):
        raise ValueError(f"expected from, to and perhaps the word '{NEGATES}'; found {len(more) + 2} columns")
    if not (AFFIX.fullmatch(source) and AFFIX.fullmatch(target)) or source == "-":
        raise ValueError("each side needs one hyphen for the rest of the word, as in '-ab<TAB>-c'")
    return source, target, *more


def _rewrite(source: str, target: str = "", *more: str) -> tuple[str, str]:
    if more:
        raise ValueError(f"expected from, to; found {len(more) + 2} columns")
    re.compile(source).sub(target, "")
    return source, target


def read_comparisons(folder: Path, report: Report = refuse) -> dict[str, list[str]]:
    """The terms of each role."""
    table = read_table(folder / "comparisons.tsv", COMPARISONS, report)
    return {role: [term for term in table if table[term] == role] for role in COMPARISON_ROLES}


def installed_comparisons(code: str) -> dict[str, list[str]]:
    """They come from the pack, not the model file, so that older models can answer toward a target too."""
    if code not in registry().names("language"):
        return {}
    folder = pack_folder(code)
    return _comparisons(folder, _text(folder / "comparisons.tsv"))


@lru_cache(maxsize=64)
def _comparisons(folder: Path, content: str) -> dict[str, list[str]]:
    """`content` only keys the cache."""
    return read_comparisons(folder)


@cache
def installed_spellings() -> Spellings:
    """Those of every pack at once, since a file's header need not be in its posts' language."""
    folders = [RESOURCES / "common", *map(pack_folder, registry().names("language"))]
    return Spellings(row for folder in folders for row in read_spellings(folder))


@cache
def installed_mail() -> list[tuple[str, str]]:
    """Every pack's terms for the parts of a mail, each with its role."""
    files = (pack_folder(code) / "mail.tsv" for code in registry().names("language"))
    return [row for file in files for row in read_table(file, PLAIN_FORM_TABLES["mail"]).items()]


@cache
def short_codes() -> dict[str, str]:
    return read_table(RESOURCES / "common" / "short_codes.tsv", Columns(("code", "emoji"), 2, str))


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
