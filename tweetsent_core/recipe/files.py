"""The files that a recipe names: found when it is read, and named again when it is written."""

import os
from pathlib import Path
from typing import Any

from tweetsent_core.packs.folder import SHIPPED, shipped_file
from tweetsent_core.strategy import with_files


def starting_file(start_from: str, lang: str) -> Path:
    return shipped_file(lang) if start_from == SHIPPED else Path(start_from)


def with_absolute_files(data: Any, folder: Path) -> Any:
    """Files are relative to the recipe that holds them."""

    def absolute(key: str, name: str) -> str:
        if key == "start_from" and not name.endswith(".tweetsent"):
            return name
        return str((Path(name).expanduser() if name.startswith("~/") else folder / name).resolve())

    return with_files(data, absolute)


def as_yaml(data: dict[str, Any], folder: Path | None = None) -> str:
    """With paths that work from `folder`, and don't spell out the user's home folder."""
    import yaml

    shown = data if folder is None else with_files(data, lambda _, name: _seen_from(folder.resolve(), name))
    return yaml.safe_dump(shown, sort_keys=False, allow_unicode=True, default_flow_style=None)


def _seen_from(start: Path, name: str) -> str:
    file, home = Path(name), Path.home().resolve()
    if not file.is_absolute():
        return name
    if file.is_relative_to(home) and not start.is_relative_to(home):
        return f"~/{file.relative_to(home).as_posix()}"
    # No relative path leads to another drive.
    return Path(os.path.relpath(file, start)).as_posix() if file.drive == start.drive else name
