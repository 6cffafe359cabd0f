"""Checks a pack, and measures how much of a pool it can read."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tweetsent_core.authoring.check import pack_faults, table_sizes
from tweetsent_core.authoring.coverage import Coverage, coverage
from tweetsent_core.authoring.draft import find_pack, pack_analyzer
from tweetsent_core.authoring.usage import Usage
from tweetsent_core.errors import TweetsentError
from tweetsent_core.packs.folder import Fault
from tweetsent_core.progress import log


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
