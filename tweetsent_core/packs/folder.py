"""Reads a pack's folder. docs/pack-format.md describes the files."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.options import MEANINGS, Spellings
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.kept import watched
from tweetsent_core.packs.dictionary import are_close, wordfreq_codes, wordfreq_zipfs
from tweetsent_core.packs.extending import extended, neutralised, with_close_guest
from tweetsent_core.packs.tables import (
    COMMON_TABLES,
    COMPARISON_ROLES,
    COMPARISONS,
    GROUPS_OF_PEOPLE,
    NEGATES,
    PACK_TABLES,
    PLAIN_FORM_TABLES,
    REMOVED,
    Columns,
    Tables,
    refuse,
    upgraded,
)
from tweetsent_core.packs.tables import Fault as Fault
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
SPELLINGS_FILE, REMOVED_FILE = "spellings.tsv", "removed.tsv"
COMPARISON_FILES = (REMOVED_FILE, "comparisons.tsv")


Report = Callable[[Fault], None]
Rule = TypeVar("Rule")


@dataclass(frozen=True)
class PackSettings:
    """pack.yaml."""

    name: str = ""
    extends: str = ""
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


def lineage(code: str, folder: Path | None = None) -> dict[str, Path]:
    """The folders of the packs that this one extends, from the first of its line, and last its own."""
    found = {code: (folder := folder or pack_folder(code))}
    while parent := read_settings(folder).extends:
        where = f"{folder / 'pack.yaml'}: extends: "
        valid = [other for other in registry().names("language") if other != ANY_LANGUAGE]
        if parent in found:
            raise InputError(f"{where}packs extend each other in a circle: {' → '.join([*found, parent])}.")
        if parent not in valid:
            raise InputError(
                f"{where}no pack '{parent}' with word lists is installed. {choices(parent, valid)}"
            )
        found[parent] = folder = pack_folder(parent)
    return dict(reversed(found.items()))


def varieties() -> dict[str, str]:
    """Each pack that is a variety of another, with that parent.

    It extends it, or it shares most of its common words and is the lesser: not built in, or smaller.
    """
    folders = {code: pack_folder(code) for code in registry().names("language")}
    found = {code: parent for code, folder in folders.items() if (parent := read_settings(folder).extends)}
    main = [
        code for code, folder in folders.items() if code not in found and folder.is_relative_to(RESOURCES)
    ]
    others = [code for code in folders if code not in (*found, *main)]
    counted = cache(read_frequencies)
    for code in sorted(others, key=lambda code: -len(_text(folders[code] / "lexicon.tsv"))):
        if close := [other for other in main if are_close(counted(code), counted(other))]:
            found[code] = close[0]
        else:
            main.append(code)
    return found


def nearest_model(code: str) -> Path | None:
    """The pack's shipped model, or else that of the nearest pack that it extends."""
    files = (watched(folder / SHIPPED_MODEL) for folder in reversed(lineage(code).values()))
    return next(filter(Path.exists, files), None)


def shipped_file(code: str) -> Path:
    if not (file := nearest_model(code)):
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
    each = [_own_writing(pack) for pack in lineage(folder.name, folder).values()]
    return Tables(
        folder.name,
        scripts=sorted({script for own in each for script in own.scripts}),
        dotless_i=any(own.dotless_i for own in each),
        elision=any(own.elision for own in each),
    )


def _own_writing(folder: Path) -> Tables:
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
    # Hidden, a word that the author scores or excuses would count in the rules but not in a model.
    groups = [word for word, kind in tables["people"].items() if kind in GROUPS_OF_PEOPLE]
    shown = not_for_people(folder, term) | {word for word in groups if any(tables["lexicon"].get(word, ()))}
    tables["people"] = {word: kind for word, kind in tables["people"].items() if word not in shown}
    return replace(
        written,
        wordfreq=settings.wordfreq or None,
        borrows=settings.borrows,
        affixes=read_affixes(folder, writing, report),
        rewrites=list(_rules(folder / "rewrites.tsv", _rewrite, writing, report)),
        **tables,
    )


def not_for_people(folder: Path, term: Callable[[str], str]) -> set[str]:
    """The words that a lexicon's author says are slurs, or have another sense."""
    comments = re.findall(r"(?mi)^# Not for people:(.*)", _text(folder / "lexicon.tsv"))
    return set(map(term, " ".join(comments).replace(",", " ").split()))


def read_affixes(folder: Path, writing: Writing, report: Report = refuse) -> list[tuple[str, ...]]:
    return list(_rules(folder / "affixes.tsv", _affix, writing, report))


def read_frequencies(code: str) -> Tables:
    """Only what says which words belong to the language."""
    folder = pack_folder(code)
    words = read_table(folder / "words.tsv", PACK_TABLES["words"])
    return Tables(code, wordfreq=read_settings(folder).wordfreq or None, words=words)


def load_tables(folder: Path, code: str) -> Tables:
    """A pack with all that it draws on."""
    (root, root_folder), *_ = lineage(code, folder).items()
    tables = replace(read_pack(root_folder), code=root)
    for name, columns in COMMON_TABLES.items():
        setattr(tables, name, read_table(RESOURCES / "common" / f"{name}.tsv", columns, term=str))
    left_out = {root, *varieties()}
    tables.neighbours = [read_frequencies(c) for c in registry().names("language") if c not in left_out]
    return as_pack(_with_guests(tables, root_folder), code, folder)[0]


def as_pack(
    tables: Tables, code: str, folder: Path | None = None, guests: bool = True
) -> tuple[Tables, set[str]]:
    """The tables of a pack that this one extends, with all later packs' on top, and the terms those score."""
    line, scored = lineage(code, folder), set[str]()
    if tables.code not in line:
        raise InputError(f"The model is for '{tables.code}', which '{code}' does not extend.")
    for later in list(line)[list(line).index(tables.code) + 1 :]:
        own = replace(read_pack(line[later]), code=later)
        removed = set(read_table(line[later] / REMOVED_FILE, REMOVED, term=Writing(own).term))
        own = neutralised(own, removed, tables)
        tables, scored = extended(tables, own, removed), scored | own.lexicon.keys()
        tables = _with_guests(tables, line[later]) if guests else tables
    return tables, scored


def _with_guests(tables: Tables, folder: Path) -> Tables:
    for code in read_settings(folder).mixes_in:
        if code not in (guest.code for guest in tables.guests):
            (root, root_folder), *_ = lineage(code).items()
            guest, _ = as_pack(replace(read_pack(root_folder), code=root), code, guests=False)
            tables = with_close_guest(tables, guest) if are_close(tables, guest) else tables
            tables = replace(tables, guests=[*tables.guests, guest])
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


def installed_comparisons(*codes: str) -> dict[str, list[str]]:
    """The terms of each role, in the first of these packs that is installed.

    They come from the pack, not the model file, so that older models can answer toward a target too.
    """
    if not (installed := [code for code in codes if code in registry().names("language")]):
        return {}
    files = [folder / name for folder in lineage(installed[0]).values() for name in COMPARISON_FILES]
    return _comparisons(tuple(files), *map(_text, files))


@lru_cache(maxsize=64)
def _comparisons(files: tuple[Path, ...], *contents: str) -> dict[str, list[str]]:
    """`contents` only key the cache."""
    table: dict[str, str | None] = {}
    for file in files:
        table |= read_table(file, REMOVED if file.name == REMOVED_FILE else COMPARISONS)
    return {role: [term for term in table if table[term] == role] for role in COMPARISON_ROLES}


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
