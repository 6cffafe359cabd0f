"""Reads a language's stop words from the installed spaCy, and what they show of how it is written."""

import re
from collections.abc import Collection
from importlib.util import find_spec
from runpy import run_path

from tweetsent_core.packs.dependencies import package_folder
from tweetsent_core.progress import log

ELIDED = re.compile(r"(\w+)'(\w*)")
FEWEST_ELIDED = 3


def spacy_stop_words(language: str) -> list[str]:
    """None, with a notice, if spaCy or its list is missing."""
    if find_spec("spacy") is None:
        log.warning(
            "spaCy is not installed, so stopwords.tsv is empty and elision is not detected. "
            "For both, run `pip install spacy` and start again."
        )
        return []
    # Importing spaCy takes seconds, and the list's file needs nothing of it.
    file = package_folder("spacy") / "lang" / language / "stop_words.py"
    if not file.exists():
        log.warning("spaCy has no stop words for '%s', so stopwords.tsv is empty.", language)
        return []
    return sorted({word.replace("’", "'") for word in run_path(str(file))["STOP_WORDS"]})


def shows_elision(stop_words: Collection[str]) -> bool:
    """Whether several end in an apostrophe, or have another stop word after one."""
    parts = filter(None, map(ELIDED.fullmatch, stop_words))
    return sum(not part[2] or (len(part[2]) > 1 and part[2] in stop_words) for part in parts) >= FEWEST_ELIDED
