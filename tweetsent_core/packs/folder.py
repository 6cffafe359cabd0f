"""Reads a pack's folder. docs/pack-format.md describes the files."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.packs.tables import COMMON_TABLES, PACK_TABLES, Columns, Tables, upgraded
from tweetsent_core.params import build_fields
from tweetsent_core.registry import registry

RESOURCES = Path(import_module("tweetsent_resources").__path__[0])
SHIPPED = "shipped"
SHIPPED_MODEL = "model.tweetsent"
FIRST_CELL = re.compile(r"(?m)^(?!# )[^\t\n]+")
AFFIX = re.compile(r"[^-\s]*-[^-\s]*")


class Fault(NamedTuple):
    file: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


Report = Callable[[Fault], None]


def refuse(fault: Fault) -> NoReturn:
    raise InputError(str(fault))


@dataclass(frozen=True)
class PackSettings:
    """pack.yaml."""

    name: str = ""
    wordfreq: str = ""
    borrows: list[str] = field(default_factory=list)
    mixes_in: list[str] = field(default_factory=list)
    # For the pack with no word lists: wordfreq languages that must not be taken for an installed one.
    stands_for: list[str] = field(default_factory=list)
    # Bare types, because checking what is inside would import pydantic at every start.
    labels: dict = field(default_factory=dict)  # type: ignore[type-arg]
    recipe: dict = field(default_factory=dict)  # type: ignore[type-arg]


def read_settings(folder: Path) -> PackSettings:
    file = folder / "pack.yaml"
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
    return registry().path("language", code)


def shipped_file(code: str) -> Path:
    file = pack_folder(code) / SHIPPED_MODEL
    if not file.exists():
        raise UsageError(f"The '{code}' pack has no shipped model.")
    return file


def rows(file: Path) -> Iterator[tuple[int, list[str]]]:
    """Line numbers and cells. A table that a pack leaves out has no rows."""
    for line, content in enumerate(_text(file).split("\n"), 1):
        if content.strip() and not content.startswith("# ") and content != "#":
            yield line, [cell.strip() for cell in content.rstrip().split("\t")]


def first_column_words(file: Path) -> list[str]:
    """Much quicker than reading the rows."""
    return " ".join(FIRST_CELL.findall(_text(file))).lower().split()


def _text(file: Path) -> str:
    try:
        return unicodedata.normalize("NFC", file.read_text(encoding="utf-8-sig")) if file.exists() else ""
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8. Save it as UTF-8 text.") from None


def read_table(
    file: Path, columns: Columns, report: Report = refuse, keep_case: bool = False
) -> dict[str, Any]:
    table = {}
    for line, cells in rows(file):
        try:
            table[cells[0] if keep_case else cells[0].lower()] = columns.value(cells)
        except ValueError as error:
            report(Fault(file, line, str(error)))
    return table


def read_pack(folder: Path, report: Report = refuse) -> Tables:
    """A pack's own tables, without the common ones or those of other packs."""
    settings = read_settings(folder)
    tables: dict[str, Any] = {
        name: read_table(folder / f"{name}.tsv", columns, report) for name, columns in PACK_TABLES.items()
    }
    return Tables(
        code=folder.name,
        wordfreq=settings.wordfreq or None,
        borrows=settings.borrows,
        affixes=list(_rules(folder / "affixes.tsv", _check_affix, report)),
        rewrites=list(_rules(folder / "rewrites.tsv", _check_rewrite, report)),
        **tables,
    )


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
        setattr(tables, name, read_table(RESOURCES / "common" / f"{name}.tsv", columns, keep_case=True))
    tables.guests = [read_pack(pack_folder(guest)) for guest in read_settings(folder).mixes_in]
    tables.neighbours = [read_frequencies(other) for other in registry().names("language") if other != code]
    return tables


def _rules(file: Path, check: Callable[[str, str], None], report: Report) -> Iterator[tuple[str, str]]:
    for line, cells in rows(file):
        source, target = [*cells, ""][:2]
        try:
            if len(cells) > 2:
                raise ValueError(f"expected from, to; found {len(cells)} columns")
            check(source, target)
            yield source, target
        except (ValueError, IndexError, re.error) as error:
            report(Fault(file, line, str(error)))


def _check_affix(source: str, target: str) -> None:
    if not (AFFIX.fullmatch(source) and AFFIX.fullmatch(target)) or source == "-":
        raise ValueError("each side needs one hyphen for the rest of the word, as in '-ab<TAB>-c'")


def _check_rewrite(source: str, target: str) -> None:
    re.compile(source).sub(target, "")
