"""Finds the faults in a pack's files, each with its line. docs/pack-format.md lists them."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from tweetsent_core.authoring.check_settings import settings_faults
from tweetsent_core.authoring.check_terms import Listing, conflicts, unreachable_terms
from tweetsent_core.authoring.draft import pack_analyzer
from tweetsent_core.errors import InputError, TweetsentError, choices
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.model.model import read_model
from tweetsent_core.packs.comparisons import read_comparisons
from tweetsent_core.packs.folder import RESOURCES, SHIPPED_MODEL, Fault, read_pack, read_table, rows
from tweetsent_core.packs.spellings import read_spellings
from tweetsent_core.packs.tables import COMMON_TABLES, PACK_TABLES

RULE_TABLES = ("affixes", "rewrites")
TABLE_FILES = [f"{name}.tsv" for name in (*PACK_TABLES, *RULE_TABLES, "spellings", "comparisons")]
ONE_WORD_TABLES = ("slang", "stopwords", "protected", "news_accounts", "ratings", "words")


def pack_faults(folder: Path) -> list[Fault]:
    """In order of file and line. Checks that need a readable pack wait until it is one."""
    unreadable = [*settings_faults(folder), *_encoding_faults(folder)]
    faults = [*unreadable, *_misnamed_files(folder), *_model_faults(folder)]
    if not unreadable:
        bad_rows: list[Fault] = []
        tables = read_pack(folder, bad_rows.append)
        list(read_spellings(folder, faults.append))
        read_comparisons(folder, faults.append)
        listing = Listing(folder, tables)
        faults += [*bad_rows, *_row_faults(folder), *conflicts(listing)]
        if not bad_rows:
            faults += unreachable_terms(listing, pack_analyzer(folder), {fault[:2] for fault in faults})
    if folder.name == ANY_LANGUAGE:
        faults += _common_faults()
    return sorted(faults)


def table_sizes(folder: Path) -> dict[str, int]:
    return {Path(name).stem: sum(1 for _ in rows(folder / name)) for name in TABLE_FILES}


def _misnamed_files(folder: Path) -> Iterator[Fault]:
    for file in folder.iterdir():
        if file.name in TABLE_FILES or file.name.startswith("."):
            continue
        is_table_like = file.suffix.lower() in ("", ".csv", ".txt", ".tab") and file.is_file()
        near = get_close_matches(f"{file.name.partition('.')[0].lower()}.tsv", TABLE_FILES, cutoff=0.85)
        if file.suffix.lower() == ".tsv" or (is_table_like and near):
            yield Fault(
                file, 1, f"no table has this name, so it is not read. {choices(file.name, TABLE_FILES)}"
            )


def _model_faults(folder: Path) -> Iterator[Fault]:
    if (file := folder / SHIPPED_MODEL).exists():
        try:
            if (lang := read_model(file).lang) != folder.name:
                yield Fault(file, 1, f"the model is for '{lang}', not '{folder.name}'")
        except TweetsentError as error:
            yield Fault(file, 1, str(error).removeprefix(f"{file} "))


def _encoding_faults(folder: Path) -> Iterator[Fault]:
    for file in filter(Path.exists, (folder / name for name in TABLE_FILES)):
        try:
            file.read_bytes().decode("utf-8")
        except OSError as error:
            raise InputError(f"Can't read {file}: {error.strerror}.") from None
        except UnicodeDecodeError as error:
            yield Fault(
                file, error.object.count(b"\n", 0, error.start) + 1, "not UTF-8; save it as UTF-8 text"
            )


def _row_faults(folder: Path) -> Iterator[Fault]:
    for name in RULE_TABLES:
        file = folder / f"{name}.tsv"
        yield from _duplicates(file, [(line, " → ".join(cells)) for line, cells in rows(file)])
    for name in PACK_TABLES:
        file = folder / f"{name}.tsv"
        terms = [(line, cells[0].lower()) for line, cells in rows(file)]
        yield from _duplicates(file, terms)
        for line, term in terms:
            if name in ONE_WORD_TABLES and len(term.split()) > 1:
                yield Fault(file, line, f"'{term}' must be one word; columns are separated by tabs")
            elif term != " ".join(term.split()):
                yield Fault(file, line, f"'{term}' must have one plain space between its words")
            elif name == "news_accounts" and term.startswith("@"):
                yield Fault(file, line, f"write '{term}' without the @")


def _duplicates(file: Path, keys: list[tuple[int, str]]) -> Iterator[Fault]:
    first: dict[str, int] = {}
    for line, key in keys:
        if first.setdefault(key, line) != line:
            yield Fault(file, line, f"duplicate: '{key}' is already on line {first[key]}")


def _common_faults() -> list[Fault]:
    """The tables that every pack shares are all that the pack without word lists has."""
    faults: list[Fault] = []
    for name, columns in COMMON_TABLES.items():
        file = RESOURCES / "common" / f"{name}.tsv"
        read_table(file, columns, faults.append, term=str)
        faults += _duplicates(file, [(line, cells[0]) for line, cells in rows(file)])
    return faults
