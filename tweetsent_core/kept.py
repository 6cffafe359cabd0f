"""Keeps loaded models between calls, until a file that they were read from changes."""

import os
import threading
import time
from collections.abc import Callable, Hashable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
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
_slot_in_use: ContextVar["_Slot | None"] = ContextVar("slot", default=None)


def watched(file: Path, for_detection: bool = False) -> Path:
    """Call it before a file is read: whatever is being loaded is then loaded anew once that file changes."""
    if slot := _slot_in_use.get():
        # A missing file's folder changes when the file is made.
        nearest = next(path for path in (file, *file.parents) if os.path.exists(path))  # noqa: PTH110 (it never raises)
        stamp = slot.all_stamps.setdefault(str(nearest), _stamp(nearest.stat()))
        if not for_detection:
            slot.model_stamps[str(nearest)] = stamp
    return file


def with_kept(kind: Callable[..., T], arguments: tuple[Any, ...], use: Callable[[T], R]) -> R:
    """`use(kind(*arguments))`, with the object from an earlier call if it is up to date.

    Threads take turns with one object, so that it loads each model once.
    """
    # A relative path means another file in another folder.
    folder = os.getcwd() if any(arguments[1:]) else ""  # noqa: PTH109 (a Path takes ten times as long)
    slot = _slot(kind, _frozen(arguments), folder, registry(), *registry().unpackaged.values())
    with slot.lock:
        token = _slot_in_use.set(slot)
        try:
            if slot.kept is None or slot.is_stale():
                slot.kept, slot.all_stamps, slot.model_stamps = None, {}, {}
                slot.kept = kind(*arguments)
            return use(slot.kept)
        finally:
            _slot_in_use.reset(token)


@dataclass
class _Slot:
    kept: Any = None
    all_stamps: dict[str, object] = field(default_factory=dict)
    model_stamps: dict[str, object] = field(default_factory=dict)
    next_full_look: float = 0.0
    lock: Any = field(default_factory=threading.RLock)

    def is_stale(self) -> bool:
        stamps = self.model_stamps
        if (now := time.monotonic()) >= self.next_full_look:
            stamps, self.next_full_look = self.all_stamps, now + SECONDS_BETWEEN_FULL_LOOKS
        try:
            return list(map(_stamp, map(os.stat, stamps))) != list(stamps.values())
        except OSError:
            return True


@lru_cache(MOST_KEPT)
def _slot(*key: Hashable) -> _Slot:
    return _Slot()


def _frozen(value: Any) -> Hashable:
    """A key for these arguments. A strategy may be changed in place, so it matches nothing."""
    if value is None or type(value) is str:
        return value
    if isinstance(value, tuple | list):
        return tuple(map(_frozen, value))
    if isinstance(value, Mapping):
        return Mapping, *map(_frozen, value.items())
    return (
        (type(value), value) if isinstance(value, Hashable) and not isinstance(value, Strategy) else object()
    )
