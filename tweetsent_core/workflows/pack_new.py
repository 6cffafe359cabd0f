"""Writes a new language pack: a package with tests, or only the folder of tables."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

from tweetsent_core.authoring.check import table_sizes
from tweetsent_core.authoring.drafting import draft_pack
from tweetsent_core.authoring.scaffold import check_names, language_of, pack_files
from tweetsent_core.authoring.stop_words import shows_elision, spacy_stop_words
from tweetsent_core.authoring.usage import distinct_posts
from tweetsent_core.errors import OutputError, UsageError
from tweetsent_core.io.atomic import staged_folder
from tweetsent_core.registry import PACKS_VARIABLE

REVIEW = "review.csv"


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
