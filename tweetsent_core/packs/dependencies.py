"""Reads word data from the installed wordfreq package."""

import gzip
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from itertools import chain, islice, repeat
from pathlib import Path

import msgpack
import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.errors import InputError, PluginError, choices
from tweetsent_core.packs.borrowed import borrowed
from tweetsent_core.packs.tables import Tables

COMMON_ZIPF = 3.0


def package_folder(name: str) -> Path:
    # Importing wordfreq takes longer than answering a post, and only its data files are needed.
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise PluginError(f"The package {name} is missing. Run: pip install {name}")
    return Path(spec.origin).parent


def wordfreq_codes() -> list[str]:
    files = (package_folder("wordfreq") / "data").glob("small_*.msgpack.gz")
    return sorted(file.name.removeprefix("small_").partition(".")[0] for file in files)


@cache
def wordfreq_zipfs(code: str, lowest: float = COMMON_ZIPF) -> dict[str, float]:
    """Words down to a Zipf frequency: log10 of uses per billion words."""
    zipfs: dict[str, float] = {}
    for centibels, words in enumerate(_bands(code, lowest)):
        zipfs.update(zip(words, repeat(9 - centibels / 100)))
    return zipfs


def wordfreq_list(code: str, lowest: float = COMMON_ZIPF) -> tuple[list[str], Floats]:
    """The same words and frequencies side by side, which is quicker to make."""
    bands = _bands(code, lowest)
    return list(chain.from_iterable(bands)), (9 - np.arange(len(bands)) / 100).repeat(list(map(len, bands)))


def _bands(code: str, lowest: float) -> list[list[str]]:
    """A list of words for each centibel of frequency, commonest first."""
    folder = package_folder("wordfreq") / "data"
    file = folder / f"small_{code}.msgpack.gz"
    if not (code.isalpha() and file.exists()):
        raise InputError(f"wordfreq has no language '{code}'. {choices(code, wordfreq_codes())}")
    if lowest < COMMON_ZIPF and (large := folder / f"large_{code}.msgpack.gz").exists():
        file = large
    with gzip.open(file) as stream:
        lists = msgpack.Unpacker(stream, read_size=16384)
        lists.read_array_header()
        lists.skip()  # the file's header
        return list(islice(lists, round((9 - lowest) * 100)))


def versions(tables: Tables) -> dict[str, str]:
    """The packages whose data these tables refer to."""
    packs = [tables, *tables.guests, *tables.neighbours]
    used = dict.fromkeys(("wordfreq", "pyspellchecker"), any(p.wordfreq for p in packs))
    used |= {lexicon.package: True for pack in packs for lexicon in borrowed(pack)}
    return {name: version(name) for name, needed in used.items() if needed}
