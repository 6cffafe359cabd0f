"""Writes a new language pack: a package with tests, or only the folder of tables."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tweetsent_core.authoring.scaffold import check_names, pack_files
from tweetsent_core.errors import OutputError, UsageError
from tweetsent_core.io.atomic import staged_folder
from tweetsent_core.registry import PACKS_VARIABLE


@dataclass
class NewPack:
    folder: Path
    tables: Path
    """The folder that holds pack.yaml."""
    next_steps: list[str]


def new_pack(
    code: str,
    folder: str | Path | None = None,
    *,
    name: str | None = None,
    data_only: bool = False,
    posts: Iterable[object] | None = None,
) -> NewPack:
    """`folder` must not exist yet. `posts` are counted into words.tsv if wordfreq lacks the language."""
    check_names(code, name)
    root = Path(folder or (code if data_only else f"tweetsent-{code}"))
    if data_only and root.name != code:
        raise UsageError(f"A data folder's name is its pack's code. Use --output {root / code}.")
    if root.exists() or root.is_symlink():
        raise OutputError(f"{root} already exists, and is left as it is. Name a new folder with --output.")
    tables, files = pack_files(code, name, data_only, posts)
    with staged_folder(root) as staging:
        for path, content in files.items():
            (staging / path).parent.mkdir(parents=True, exist_ok=True)
            (staging / path).write_text(content, encoding="utf-8", newline="\n")

    place = shlex.quote(str(root.resolve()))
    steps = [
        f"export {PACKS_VARIABLE}={place}" if data_only else f"pip install -e {place}",
        f"fill in the tables in {root / tables}",
        f"tweetsent pack check {code}",
    ]
    return NewPack(root, root / tables, steps)
