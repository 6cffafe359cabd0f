"""Notices, and the progress of long work, which is silent unless a caller installs a display."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

log = logging.getLogger("tweetsent")
_display: ContextVar[Display | None] = ContextVar("display", default=None)


def stage(title: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Use as `with stage("Reading", total) as advance:` and call `advance(steps_done)`."""
    display = _display.get()
    return display(title, total) if display else nullcontext(lambda steps: None)


@contextmanager
def showing(display: Display | None) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
