"""A pack's words for comparing two things, and for switching from one to another."""

from functools import cache
from pathlib import Path

from tweetsent_core.packs.folder import Report, pack_folder, read_table, refuse
from tweetsent_core.packs.tables import COMPARISON_ROLES, COMPARISONS
from tweetsent_core.registry import registry

GAP = "..."


def read_comparisons(folder: Path, report: Report = refuse) -> dict[str, list[str]]:
    """The terms of each role."""
    table = read_table(folder / "comparisons.tsv", COMPARISONS, report)
    return {role: [term for term in table if table[term] == role] for role in COMPARISON_ROLES}


@cache
def installed_comparisons(code: str) -> dict[str, list[str]]:
    """Model files don't hold them, so that a model of any age can be turned toward a target."""
    return read_comparisons(pack_folder(code)) if code in registry().names("language") else {}
