"""Writes a new language pack, checks one, and mines a pool for entries that one lacks."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

from tweetsent_core.authoring.check import pack_faults, table_sizes
from tweetsent_core.authoring.draft import find_pack, pack_analyzer
from tweetsent_core.authoring.drafting import draft_pack
from tweetsent_core.authoring.scaffold import (
    check_names,
    language_of,
    pack_files,
    shows_elision,
    spacy_stop_words,
)
from tweetsent_core.authoring.suggestions import Suggestion, suggestions
from tweetsent_core.authoring.usage import Coverage, Usage, coverage, distinct_posts
from tweetsent_core.errors import OutputError, TweetsentError, UsageError
from tweetsent_core.io.atomic import staged_folder
from tweetsent_core.packs.folder import Fault
from tweetsent_core.progress import log
from tweetsent_core.registry import PACKS_VARIABLE

REVIEW = "review.csv"


@dataclass
class PackReport:
    folder: Path
    faults: list[Fault]
    entries: dict[str, int]
    """The rows in each table. Empty if the faults keep the pack from loading."""
    coverage: Coverage | None = None


def check_pack(pack: str | Path, posts: Iterable[object] | None = None) -> PackReport:
    """`pack` is an installed pack's code, or a folder. With `posts`, the report has their coverage."""
    folder = find_pack(pack)
    report = PackReport(folder, pack_faults(folder), {})
    try:
        analyzer = pack_analyzer(folder)
        report.entries = table_sizes(folder)
    except TweetsentError:
        if not report.faults:
            raise
        log.warning("The pack can't be loaded. Fix these faults and check again: there may be more.")
        return report
    if posts is not None:
        report.coverage = coverage(Usage(analyzer, posts))
    return report


@dataclass
class NewPack:
    folder: Path
    tables: Path
    """The folder that holds pack.yaml."""
    next_steps: list[str]
    entries: dict[str, int]
    """The rows in each table of a draft."""


def new_pack(
    code: str,
    folder: str | Path | None = None,
    *,
    name: str | None = None,
    data_only: bool = False,
    posts: Iterable[object] | None = None,
    empty: bool = False,
) -> NewPack:
    """`folder` must not exist yet. The tables are drafted unless `empty`; `posts` also give a model."""
    check_names(code, name)
    root = Path(folder or (code if data_only else f"tweetsent-{code}"))
    if data_only and root.name != code:
        raise UsageError(f"A data folder's name is its pack's code. Use --output {root / code}.")
    if root.exists() or root.is_symlink():
        raise OutputError(f"{root} already exists, and is left as it is. Name a new folder with --output.")
    pool = None if posts is None else distinct_posts(posts)
    stop_words = [] if empty else spacy_stop_words(language_of(code))
    tables, files = pack_files(code, name, data_only, pool, shows_elision(stop_words))
    # A pack's folder must bear its code while it is read, which a staging folder's name doesn't.
    with staged_folder(root) as staging, TemporaryDirectory(prefix="tweetsent-") as temporary:
        work = Path(temporary, code)
        for path, content in files.items():
            (work / path).parent.mkdir(parents=True, exist_ok=True)
            (work / path).write_text(content, encoding="utf-8", newline="\n")
        if not empty:
            draft_pack(work / tables, work / REVIEW, stop_words, pool)
        copytree(work, staging, dirs_exist_ok=True)

    place = shlex.quote(str(root.resolve()))
    steps = [
        f"export {PACKS_VARIABLE}={place}" if data_only else f"pip install -e {place}",
        f"fill in the tables in {root / tables}"
        if empty
        else f"correct the tables in {root / tables}; {root / REVIEW} has the evidence for each entry",
        f"tweetsent pack check {code} --posts FILE",
    ]
    return NewPack(root, root / tables, steps, {} if empty else table_sizes(root / tables))


def suggest_entries(
    posts: Iterable[object], pack: str | Path, *, top: int = 50, min_count: int = 3
) -> list[Suggestion]:
    """Up to `top` of each kind, best first. `pack` is an installed pack's code, or a folder."""
    if top < 1 or min_count < 1:
        raise UsageError("--top and --min-count must be at least 1.")
    return suggestions(Usage(pack_analyzer(find_pack(pack)), posts), top, min_count)
