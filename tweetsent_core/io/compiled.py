"""Keeps tables that are slow to build in the cache folder, as arrays that every process maps from one file.

A table's file is named after all that it was built from, so it is never out of date. The folder may be
deleted at any time, or be read-only: a table that can't be read or kept is built in memory.
"""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from xxhash import xxh3_64_intdigest, xxh3_128

from tweetsent_core.arrays import word_keys
from tweetsent_core.errors import OutputError
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.kept import cache_folder

Arrays = Mapping[str, NDArray[Any]]
Entries = tuple[Iterable[str], ArrayLike]
"""Distinct words, and their values."""
# The code that builds tables. An edit to it outdates them, even where the version stays.
BUILDERS = ("arrays.py", "io/compiled.py", "packs/*.py", "text/word_lists.py")
# Of one name. Each edit of a pack leaves a file behind, and several installs may share the folder.
MOST_FILES = 8
BUCKET_BITS, CHECKSUM_BYTES = 16, 16


class Compiled:
    """One table's file. `sources` are all the files and settings that the table depends on."""

    def __init__(self, name: str, sources: Iterable[Path | str]) -> None:
        self._name, self.file_name = name, f"{name}.{_digest([_code(), *sources])}.npy"

    def read(self, ready_made: Path | None = None) -> Arrays | None:
        """From the folder `ready_made` or from the cache, if either has it."""
        for folder in filter(None, (ready_made, _folder())):
            with suppress(OSError, ValueError):
                return _mapped(folder / self.file_name)
        return None

    def write(self, arrays: Arrays, folder: Path) -> None:
        layout = np.dtype([(field, array.dtype, array.shape) for field, array in arrays.items()], align=True)
        record = np.zeros(1, layout)  # so that the same table is the same bytes, padding too
        for field, array in arrays.items():
            record[field] = array
        np.save(content := BytesIO(), record)
        content.write(xxh3_128(content.getvalue()).digest())
        with atomic_file(folder / self.file_name) as draft:
            draft.write_bytes(content.getbuffer())
        files = sorted(folder.glob(f"{self._name}.*.npy"), key=lambda file: file.stat().st_mtime)
        for old in files[:-MOST_FILES]:
            old.unlink()

    def keep(self, arrays: Arrays) -> Arrays:
        """In the cache, if that can be written."""
        if folder := _folder():
            with suppress(OSError, OutputError):
                self.write(arrays, folder)
        return arrays


def compiled(name: str, sources: Iterable[Path | str], build: Callable[[], Arrays]) -> Arrays:
    """What `build` gives, read-only."""
    table = Compiled(name, sources)
    return table.read() or table.keep(build())


def can_keep_tables() -> bool:
    return bool((folder := _folder()) and os.access(folder, os.W_OK))


def _folder() -> Path | None:
    try:
        (folder := cache_folder() / "compiled").mkdir(exist_ok=True)
    except (OSError, RuntimeError):  # the second on a machine with no home folder
        return None
    return folder


def _mapped(file: Path) -> Arrays:
    """A crash can leave a file of the right size with holes in it, so it ends with a checksum."""
    content = np.memmap(file, mode="r").data
    if xxh3_128(content[:-CHECKSUM_BYTES]).digest() != content[-CHECKSUM_BYTES:]:
        raise ValueError("The file is damaged.")
    record = np.load(file, mmap_mode="r").view(np.ndarray)
    return {field: record[field][0] for field in record.dtype.names}


def _digest(sources: Iterable[Path | str]) -> str:
    contents = (each.read_bytes() if isinstance(each, Path) else ascii(each).encode() for each in sources)
    return xxh3_128(b"".join(xxh3_128(content).digest() for content in contents)).hexdigest()


@cache
def _code() -> str:
    core = Path(__file__).parents[1]
    return _digest(file for pattern in BUILDERS for file in sorted(core.glob(pattern)))


class WordTable:
    """A value for each of many words, compiled. It holds the words' keys, so it can't list them."""

    def __init__(self, name: str, sources: Iterable[Path], build: Callable[[], Entries]) -> None:
        arrays = compiled(name, sources, lambda: _table_arrays(*build()))
        self._values = arrays["values"]
        # Python reads one number from a memoryview several times as fast as from an array.
        self._keys = arrays["keys"].view(np.uint8).data.cast("Q")
        self._starts = arrays["starts"].view(np.uint8).data.cast("I")

    def __len__(self) -> int:
        return len(self._values)

    def __contains__(self, word: Any) -> bool:
        return self.get(word) is not None

    def get(self, word: str, default: Any = None) -> Any:
        key = xxh3_64_intdigest(word.encode("utf-8", "surrogatepass"))
        bucket = key >> 64 - BUCKET_BITS
        place = bisect_left(self._keys, key, self._starts[bucket], self._starts[bucket + 1])
        return self._values.item(place) if self._keys[place] == key else default


def _table_arrays(words: Iterable[str], values: ArrayLike) -> Arrays:
    """The keys in order and a spare one after them, and where the keys with the same first bits start."""
    keys = word_keys(words).view(np.uint64)
    order, counts = keys.argsort(), np.bincount((keys >> 64 - BUCKET_BITS).view(int), None, 1 << BUCKET_BITS)
    return {
        "keys": np.append(keys[order], np.uint64(0)),
        "starts": np.append(0, counts.cumsum()).astype(np.uint32),
        "values": np.asarray(values)[order],
    }
