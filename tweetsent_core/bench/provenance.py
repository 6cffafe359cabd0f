"""Hashes and versions: all that a result depends on, so that a stale one is never reused."""

import hashlib
import json
import platform
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import PackageNotFoundError, entry_points, version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tweetsent_core.io.results import sha256_of
from tweetsent_core.io.source import input_errors
from tweetsent_core.packs.folder import load_tables, pack_folder
from tweetsent_core.registry import PROJECT

PACKAGES = (
    "tweetsent", "numpy", "scipy", "scikit-learn", "wordfreq", "vaderSentiment", "pyspellchecker",
    "spacy", "torch", "transformers",
)  # fmt: skip


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """A file's SHA-256, or one for all that a folder holds."""
    with input_errors(str(path)):
        if path.is_dir():
            return _files_digest(file for file in path.rglob("*") if file.is_file())
        return sha256_of(path)


def pack_digest(lang: str) -> str:
    """The pack's own files, and the tables that it takes from elsewhere."""
    folder = pack_folder(lang)
    return digest([file_digest(folder), asdict(load_tables(folder, lang))])


def versions() -> dict[str, str]:
    """With a hash of the source, since editing a plugin changes no version number."""
    found = {"python": platform.python_version()}
    for package in PACKAGES:
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    source = _source_files("tweetsent_core")
    for point in sorted(entry_points(group=PROJECT), key=lambda point: point.value):
        if point.dist:
            found[point.dist.name] = point.dist.version
        source += _source_files(point.module.partition(".")[0])
    return found | {"source code": _files_digest(source)[:16]}


def _source_files(package: str) -> list[Path]:
    spec = find_spec(package)
    if spec is None:
        return []
    if spec.submodule_search_locations is None:
        return [Path(spec.origin)] if spec.origin and spec.has_location else []
    return [file for folder in spec.submodule_search_locations for file in Path(folder).rglob("*.py")]


def _files_digest(files: Iterable[Path]) -> str:
    return digest(sorted((file.name, file_digest(file)) for file in files))
