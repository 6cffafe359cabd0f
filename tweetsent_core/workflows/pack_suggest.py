"""Mines a pool for entries that a pack lacks."""

from collections.abc import Iterable
from pathlib import Path

from tweetsent_core.authoring.draft import find_pack, pack_analyzer
from tweetsent_core.authoring.suggestions import Suggestion, suggestions
from tweetsent_core.authoring.usage import Usage
from tweetsent_core.errors import UsageError


def suggest_entries(
    posts: Iterable[object], pack: str | Path, *, top: int = 50, min_count: int = 3
) -> list[Suggestion]:
    """Up to `top` of each kind, best first. `pack` is an installed pack's code, or a folder."""
    if top < 1 or min_count < 1:
        raise UsageError("--top and --min-count must be at least 1.")
    return suggestions(Usage(pack_analyzer(find_pack(pack)), posts), top, min_count)
