"""Keeps loaded models between calls, until a file that they were read from changes."""

import os
import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

from tweetsent_core.registry import registry
from tweetsent_core.strategy import Strategy

T = TypeVar("T")
R = TypeVar("R")
MOST_KEPT = 4
# A copy may keep the time of modification, but not the time of the last change of status.
_stamp = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino")
# Detection reads some thirty tables. Looking at them all on every call would slow a loop of calls by half.
SECONDS_BETWEEN_FULL_LOOKS = 0.002
_slot_in_use: ContextVar["Slot | None"] = ContextVar("slot", default=None)


def cache_folder() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("TWEETSENT_CACHE") or home / "tweetsent")
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


def watched(file: Path, for_detection: bool = False) -> Path:
    """Call it before a file is read: whatever is being loaded is then loaded anew once that file changes."""
    if slot := _slot_in_use.get():
        # A missing file's folder changes when the file is made.
        nearest = next(path for path in (file, *file.parents) if os.path.exists(path))  # noqa: PTH110 (it never raises)
        stamp = slot.all_stamps.setdefault(str(nearest), _stamp(nearest.stat()))
        if not for_detection and (slot.urgent is None or file in slot.urgent):
            slot.urgent_stamps[str(nearest)] = stamp
    return file


def with_kept(kind: Callable[..., T], arguments: tuple[Any, ...], use: Callable[[T], R]) -> R:
    """`use(kind(*arguments))`, with the object from an earlier call if it is up to date."""
    # A relative path means another file in another folder.
    folder = os.getcwd() if any(arguments[1:]) else ""  # noqa: PTH109 (a Path takes ten times as long)
    slot = _slot(kind, _frozen(arguments), folder, registry(), *registry().unpackaged.values())
    with slot.holding(kind, arguments) as kept:
        return use(kept)


class Slot:
    """One object, with the stamps of the files that it has read. Threads take turns with it.

    Each use looks at the `urgent` files, which are by default all but detection's. The others are looked at
    only once in `pause` seconds.
    """

    def __init__(self, pause: float, urgent: Collection[Path] | None = None) -> None:
        self._kept: Any = None
        self._pause, self.urgent = pause, urgent
        self.all_stamps, self.urgent_stamps = dict[str, object](), dict[str, object]()
        self._next_full_look, self._lock = 0.0, threading.RLock()

    @contextmanager
    def holding(self, kind: Callable[..., T], arguments: tuple[Any, ...]) -> Iterator[T]:
        """Yields the object, made anew if a file has changed. What the block reads is watched too."""
        with self._lock:
            token = _slot_in_use.set(self)
            try:
                if self._kept is None or self._is_stale():
                    self._kept, self.all_stamps, self.urgent_stamps = None, {}, {}
                    self._kept = kind(*arguments)
                yield self._kept
            finally:
                _slot_in_use.reset(token)

    def _is_stale(self) -> bool:
        stamps = self.urgent_stamps
        if (now := time.monotonic()) >= self._next_full_look:
            stamps, self._next_full_look = self.all_stamps, now + self._pause
        try:
            return list(map(_stamp, map(os.stat, stamps))) != list(stamps.values())
        except OSError:
            return True


@lru_cache(MOST_KEPT)
def _slot(*key: Hashable) -> Slot:
    return Slot(SECONDS_BETWEEN_FULL_LOOKS)


def _frozen(value: Any) -> Hashable:
    """A key for these arguments. A strategy may be changed in place, so it matches nothing."""
    if value is None or type(value) is str:
        return value
    if isinstance(value, tuple | list):
        return tuple(map(_frozen, value))
    if isinstance(value, Mapping):
        return Mapping, *map(_frozen, value.items())
    is_fixed = isinstance(value, Hashable) and not isinstance(value, Strategy)
    return (type(value), value) if is_fixed else object()
